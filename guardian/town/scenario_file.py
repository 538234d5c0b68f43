"""Reads a scenario from TOML. A fault is told with its line."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from importlib.resources import files
from typing import Any, NoReturn

from pydantic import ValidationError

from connectors.errors import InputError, NotFoundError
from guardian.limits import what_is_wrong
from guardian.town.scenario import Scenario
from policies.lettering import plain

SHIPPED = ("party", "rumour")
MAX_SCENARIO_BYTES = 2**19
_START = "`guardian town scenario party` prints one to start from."
Where = Sequence[str | int]
"""A table's name, its number and a key."""


def shipped_text(name: str) -> str:
    if name not in SHIPPED:
        raise NotFoundError(cause="No scenario has that name.", fix=f"Give a file, or one of: {', '.join(SHIPPED)}.")
    return files(__package__).joinpath("scenarios", f"{name}.toml").read_text(encoding="utf-8")


def refuse_long_scenario(size: int) -> None:
    if size > MAX_SCENARIO_BYTES:
        raise InputError(
            cause=f"The scenario is over the limit of {MAX_SCENARIO_BYTES // 1024} KiB.", fix="Shorten it."
        )


def read_scenario(text: str) -> Scenario:
    refuse_long_scenario(len(text.encode(errors="replace")))
    if not text.strip():
        raise InputError(cause="The scenario is empty.", fix=_START)
    file = _File(text.removeprefix("\ufeff"))
    return file.with_names_checked(file.scenario())


class _File:
    def __init__(self, text: str) -> None:
        self._text = text

    def scenario(self) -> Scenario:
        try:
            return Scenario.model_validate(tomllib.loads(self._text))
        except ValidationError as error:
            # A misspelt key is also a missing one, and the spelling is what to mend.
            fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            where, key = fault["loc"], next(part for part in reversed(fault["loc"]) if isinstance(part, str))
            if fault["type"] == "too_long" and len(where) == 1:
                where = (*where, fault["ctx"]["max_length"])
            self._refuse(where, f"`{key}` is wrong: {what_is_wrong(fault)}.", f"Correct it. {_START}")
        except (ValueError, RecursionError) as error:
            fix = "Correct that line. Text goes in straight quotes."
            raise InputError(cause=f"The scenario is not valid TOML: {error}.", fix=fix) from None

    def with_names_checked(self, scenario: Scenario) -> Scenario:
        """With every name spelt as where it was introduced, whatever its capitals and accents."""
        found = scenario.model_dump()
        places, people = (self._introduced(found[table], table) for table in ("place", "resident"))
        for number, place in enumerate(found["place"]):
            place["inside"] = self._known(place["inside"], places, "place", ("place", number, "inside"))
        spots = Scenario.model_validate(found).spots()
        for number, place in enumerate(found["place"]):
            if _is_in_a_circle(place["name"], {each["name"]: each["inside"] for each in found["place"]}):
                self._refuse(("place", number, "inside"), f"“{place['name']}” is inside itself.", "Take it out.")

        def spot(name: str | None, where: Where) -> str | None:
            if (known := self._known(name, places, "place", where)) and known not in spots:
                self._refuse(where, f"“{known}” has other places inside it.", "Name one of those.")
            return known

        for number, person in enumerate(found["resident"]):
            person |= {key: spot(person[key], ("resident", number, key)) for key in ("home", "work")}
            where = "resident", number, "follows"
            person["follows"] = [self._known(each, people, "resident", where) for each in person["follows"]]
        for number, news in enumerate(found["news"]):
            news["who"] = self._known(news["who"], people, "resident", ("news", number, "who"))
            if not scenario.news[number].is_in(news["text"]):
                self._refuse(("news", number, "words"), "none of the `words` is in the news.", "Give one that is.")
            if gathering := news["gathering"]:
                gathering["place"] = spot(gathering["place"], where := ("news", number, "gathering"))
                if gathering["start"] >= gathering["end"]:
                    self._refuse(where, "the gathering ends before it starts.", "Give a later end, on the same day.")
        return Scenario.model_validate(found)

    def _introduced(self, entries: Iterable[dict[str, Any]], table: str) -> dict[str, str]:
        names: dict[str, str] = {}
        for number, name in enumerate(each["name"] for each in entries):
            if plain(name) in names:
                self._refuse((table, number, "name"), f"a second {table} is named “{name}”.", "Rename one of them.")
            names[plain(name)] = name
        return names

    def _known(self, name: str | None, names: dict[str, str], table: str, where: Where) -> str | None:
        if name and plain(name) not in names:
            meant = "".join(f"Did you mean “{names[each]}”? " for each in get_close_matches(plain(name), names, 1))
            self._refuse(where, f"no {table} is named “{name}”.", f"{meant}Correct it, or add a [[{table}]].")
        return name and names[plain(name)]

    def _refuse(self, where: Where, cause: str, fix: str) -> NoReturn:
        raise InputError(cause=f"In line {self._line_of(where)} of the scenario, {cause}", fix=fix) from None

    def _line_of(self, where: Where) -> int:
        """Of the key, else of its table. tomllib keeps no positions."""
        text, start, keys = self._text, 0, [part for part in where if isinstance(part, str)]
        headers = list(re.finditer(rf"^[ \t]*\[\[\s*{re.escape(keys[0])}\s*]]", text, re.MULTILINE))
        number = where[1] if where[1:] and isinstance(where[1], int) else 0
        if number < len(headers):
            start, keys = headers[number].start(), keys[1:]
        entry = re.split(r"\n[ \t]*\[\[", text[start:], maxsplit=1)[0]
        places = [found.start() for key in keys if (found := re.search(rf"(?m)^[ \t]*{re.escape(key)}\s*=", entry))]
        return text.count("\n", 0, start + (places[-1] if places else 0)) + 1


def _is_in_a_circle(name: str, outer: dict[str, str | None]) -> bool:
    around = outer[name]
    for _ in outer:
        around = outer[around] if around and around != name else around
    return around == name
