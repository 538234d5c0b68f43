"""Where a scenario's places, districts and streets are drawn, in the units of the map's SVG."""

import textwrap
import zlib
from dataclasses import dataclass
from itertools import groupby

from guardian.town.scenario import Scenario

PLOT_WIDTH, PLOT_HEIGHT = 140, 184
_STREET = 172
"""From the top of a plot to the middle of the street in front of it."""
_LEAST_COLUMNS = 5
_LETTERS_A_LINE = 13
_OPEN_AIR = {"park", "garden", "gardens", "green", "common", "field", "meadow", "wood", "woods", "allotments"}
_HOUSES, _PUBLIC = ("cottage", "terrace"), ("shop", "hall", "workshop")


@dataclass(frozen=True)
class Plot:
    name: str
    x: int
    """Of its middle."""
    y: int
    """Of its top."""
    drawing: str
    label: list[str]
    hue: int


@dataclass(frozen=True)
class District:
    name: str | None
    y: int
    height: int


@dataclass(frozen=True)
class TownMap:
    width: int
    height: int
    plots: list[Plot]
    vacant: list[tuple[int, int]]
    districts: list[District]
    streets: list[int]
    lanes: list[int]
    """They run down the map, and join the streets."""


def map_of(scenario: Scenario) -> TownMap:
    spots, outer = scenario.spots(), {each.name: each.inside for each in scenario.place}
    houses = {each.home for each in scenario.resident} - {each.work for each in scenario.resident}
    columns = max(_LEAST_COLUMNS, *(column + 1 for column, _ in spots.values()))
    of_row = {row: _district_of(name, outer) for name, (_, row) in spots.items()}
    districts = [(name, list(rows)) for name, rows in groupby(of_row, of_row.get)]
    every_spot = ((column, row) for row in of_row for column in range(columns))
    return TownMap(
        width=columns * PLOT_WIDTH,
        height=len(of_row) * PLOT_HEIGHT + 8,
        plots=[_plot(name, spot, name in houses) for name, spot in spots.items()],
        vacant=[_top_middle(each) for each in every_spot if each not in spots.values()],
        districts=[District(name, rows[0] * PLOT_HEIGHT, len(rows) * PLOT_HEIGHT) for name, rows in districts],
        streets=[row * PLOT_HEIGHT + _STREET for row in of_row],
        lanes=[column * PLOT_WIDTH for column in range(1, columns, 3)],
    )


def _district_of(name: str, outer: dict[str, str | None]) -> str | None:
    around = outer[name]
    return around and (_district_of(around, outer) or around)


def _top_middle(spot: tuple[int, int]) -> tuple[int, int]:
    return spot[0] * PLOT_WIDTH + PLOT_WIDTH // 2, spot[1] * PLOT_HEIGHT


def _plot(name: str, spot: tuple[int, int], is_a_house: bool) -> Plot:
    drawings = _HOUSES if is_a_house else ("green",) if name.lower().split()[-1] in _OPEN_AIR else _PUBLIC
    label = textwrap.wrap(name, _LETTERS_A_LINE, max_lines=2, placeholder="…")
    drawing = drawings[sum(spot) % len(drawings)]  # Neighbours differ.
    return Plot(name, *_top_middle(spot), drawing, label, hue=zlib.crc32(name.encode()) % 5)
