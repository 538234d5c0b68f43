"""Answering Guardian's questions and proposals."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.feed import post_text
from guardian.cli.output import AsJson, Data, listing, marked, program, say, show
from guardian.cli.values import value_lines

commands = typer.Typer()
proposals = typer.Typer(help="Values that Guardian proposes.", no_args_is_help=True)
commands.add_typer(proposals, name="proposals")

ProposalId = Annotated[str, typer.Argument(metavar="ID")]


@commands.command()
def questions(context: typer.Context, as_json: AsJson = False) -> None:
    """Show today's few posts that Guardian is unsure about."""
    with connect(context) as api:
        api.settle()
        show(api.call("GET", "questions"), as_json, listing(_question, "Guardian has no questions now.", "\n\n"))


@proposals.command("list")
def list_proposals(context: typer.Context, as_json: AsJson = False) -> None:
    """Show those that wait for your answer."""
    with connect(context) as api:
        api.settle()
        show(api.call("GET", "proposals", limit=200), as_json, listing(proposal_line, "None is waiting."))


@proposals.command()
def accept(context: typer.Context, proposal_id: ProposalId, as_json: AsJson = False) -> None:
    """Say yes."""
    with connect(context) as api:
        show(api.call("POST", "proposals", proposal_id, "accept"), as_json, value_lines)


@proposals.command()
def decline(context: typer.Context, proposal_id: ProposalId) -> None:
    """Say no."""
    with connect(context) as api:
        api.call("DELETE", "proposals", proposal_id)
    say("Declined.")


def _question(question: Data) -> str:
    answer = f"{program()} correct {question['post']['id']} --value {question['value_id']} --action"
    return "\n".join(
        [
            f"Does this fall under “{question['statement']}”?",
            post_text(question["post"]),
            f"  Yes: {answer} {question['if_yes']}",
            f"  No:  {answer} show",
        ]
    )


def proposal_line(proposal: Data) -> str:
    instead = f" (in place of value {proposal['value_id']})" if proposal["value_id"] else ""
    return f"{proposal['id']}  {marked(proposal['statement'])}{instead}"
