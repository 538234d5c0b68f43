"""Towns of generative agents."""

import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from guardian.cli.client import Client, connect
from guardian.cli.log import output_lines
from guardian.cli.output import AsJson, Data, Limit, listing, marked, program, quoted, say, show, warn
from guardian.cli.town_report import report, time_left, town_line

commands = typer.Typer()
town = typer.Typer(no_args_is_help=True, help="Rehearse a rule in a town of invented people.")
commands.add_typer(town, name="town")

_INTERRUPTED = 130
Scenario = Annotated[str, typer.Argument(help="party, rumour, or a TOML file.")]
Residents = Annotated[int | None, typer.Option(help="How many. By default, all of the scenario's.")]
Days = Annotated[int | None, typer.Option(help="How many. By default, as the scenario says.")]
Seed = Annotated[int, typer.Option(help="Sets who meets whom, and who posts when.")]
TownId = Annotated[str, typer.Argument(metavar="ID", help="A town's number, or `recording`.")]


@town.command()
def run(
    context: typer.Context,
    scenario: Scenario,
    residents: Residents = None,
    days: Days = None,
    seed: Seed = 1,
    without: Annotated[Literal["memory", "planning", "reflection"] | None, typer.Option(help="Leave it out.")] = None,
    as_json: AsJson = False,
) -> None:
    """Let a town live. Ctrl-C pauses it, and the same command resumes it."""
    asked = _named(scenario) | {"residents": residents, "days": days, "seed": seed, "without": without}
    with connect(context) as api:
        show(_followed(api, api.call("POST", "towns", body=asked)), as_json, report)


@town.command()
def rehearse(
    context: typer.Context,
    scenario: Scenario = "rumour",
    rule: Annotated[str | None, typer.Option(help="A value, in your words. By default, the scenario's rule.")] = None,
    my_values: Annotated[bool, typer.Option("--my-values", help="Take your own values as the rule.")] = False,
    users: Annotated[list[str] | None, typer.Option("--for", help="A resident who has it. By default, all.")] = None,
    residents: Residents = None,
    days: Days = None,
    seed: Seed = 1,
    seeds: Annotated[int, typer.Option(help="How many to try, counted up from --seed.")] = 3,
    as_json: AsJson = False,
) -> None:
    """Run a town with and without a rule, and compare."""
    asked = _named(scenario) | {"residents": residents, "days": days, "seed": seed, "seeds": seeds}
    asked |= {"rule": rule, "my_values": my_values, "users": users or []}
    with connect(context) as api:
        show(_followed(api, api.call("POST", "town-rehearsals", body=asked)), as_json, report)


@town.command()
def resume(context: typer.Context, town_id: TownId, as_json: AsJson = False) -> None:
    """Go on with a town. One that is done lives another day."""
    with connect(context) as api:
        show(_followed(api, api.call("POST", "towns", town_id, "resume")), as_json, report)


@town.command()
def pause(context: typer.Context, town_id: TownId, as_json: AsJson = False) -> None:
    """Stop a town, until it is resumed."""
    with connect(context) as api:
        show(api.call("POST", "towns", town_id, "pause"), as_json, town_line)


@town.command("list")
def list_towns(context: typer.Context, limit: Limit = 50, as_json: AsJson = False) -> None:
    """List your towns, and the recorded run."""
    with connect(context) as api:
        show(api.call("GET", "towns", limit=limit), as_json, listing(town_line, ""))


@town.command("show")
def show_town(context: typer.Context, town_id: TownId = "recording", as_json: AsJson = False) -> None:
    """Show a town's report."""
    with connect(context) as api:
        show(api.call("GET", "towns", town_id), as_json, report)


@town.command()
def ask(context: typer.Context, town_id: TownId, resident: str, question: str, as_json: AsJson = False) -> None:
    """Interview a resident."""
    _visit(context, town_id, {"kind": "interview", "resident": resident, "words": question}, as_json)


@town.command()
def whisper(context: typer.Context, town_id: TownId, resident: str, thought: str, as_json: AsJson = False) -> None:
    """Speak as a resident's inner voice. They act on it as the town goes on."""
    _visit(context, town_id, {"kind": "whisper", "resident": resident, "words": thought}, as_json)


@town.command()
def log(context: typer.Context, town_id: TownId, limit: Limit = 20, as_json: AsJson = False) -> None:
    """Show what the AI has written in a town, newest first."""
    with connect(context) as api:
        found = api.call("GET", "towns", town_id, "outputs", limit=limit)
    show(found, as_json, listing(output_lines, "The AI has written nothing here yet."))


@town.command()
def remove(context: typer.Context, town_id: TownId) -> None:
    """Delete a town, with its log and all that you said in it."""
    with connect(context) as api:
        api.call("DELETE", "towns", town_id)
    say("Removed.")


@town.command("scenario")
def print_scenario(name: Annotated[str, typer.Argument(help="party or rumour.")]) -> None:
    """Print a shipped scenario, to save and edit."""
    from guardian.town.scenario_file import shipped_text

    typer.echo(shipped_text(name).encode(), nl=False)


def _named(scenario: str) -> Data:
    from guardian.home import read_text
    from guardian.town.scenario_file import SHIPPED, refuse_long_scenario

    path = Path(scenario).expanduser()
    if scenario in SHIPPED or not (path.suffix or path.exists()):
        return {"scenario": scenario}
    refuse_long_scenario(path.stat().st_size if path.exists() else 0)
    return {"toml": read_text(path)}


def _followed(api: Client, begun: Data) -> Data:
    """A line for each fiftieth, which reads as well in a log as on a screen."""
    number, told, status = begun["id"], -1, 1
    warn(f"Town {number}: {begun['title']}. {begun['notice']} Ctrl-C pauses it.")
    try:
        while (now := api.call("GET", "towns", number, "progress"))["state"] == "running":
            progress = now["progress"]
            if progress["doing"] and (fiftieth := int(progress["share"] * 50)) > told:
                told = fiftieth
                warn(f"{progress['share']:4.0%}  {progress['doing']}{time_left(progress)}")
            time.sleep(0.5)
    except KeyboardInterrupt:
        now, status = api.call("POST", "towns", number, "pause"), _INTERRUPTED
    if now["state"] != "done":
        warn(f"{now['progress']['problem'] or 'Paused.'} Go on with `{program()} town resume {number}`.")
        raise typer.Exit(status)
    return api.call("GET", "towns", number)


def _visit(context: typer.Context, town_id: str, asked: Data, as_json: bool) -> None:
    def in_words(visit: Data) -> str:
        return f"{visit['answer']['disclosure']['notice']}\n{quoted(marked(visit['answer']))}"

    with connect(context) as api:
        show(api.call("POST", "towns", town_id, "visits", body=asked), as_json, in_words)
