from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.errors import InputError
from guardian.town.scenario import MAX_PLACES, MAX_RESIDENTS
from guardian.town.scenario_file import MAX_SCENARIO_BYTES, SHIPPED, read_scenario, shipped_text
from tests.support.towns import HAMLET

PARTY = read_scenario(shipped_text("party"))


def refusal(text):
    with pytest.raises(InputError) as refused:
        read_scenario(text)
    return str(refused.value)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_scenario_is_marked_as_fiction_and_has_a_rule(name):
    assert shipped_text(name).startswith("# Fiction")
    assert read_scenario(shipped_text(name)).rule


def test_the_party_comes_first_among_twenty_five():
    assert (len(PARTY.resident), PARTY.news[0].words) == (25, ("party",))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('work = "Mill"', 'work = "Mil"', "no place is named “Mil”. Did you mean “Mill”?"),
        ('follows = ["Ada"]', 'follows = ["Ada", "Zed"]', "no resident is named “Zed”"),
        ('who = "Ada"', 'who = "Nobody"', "no resident is named “Nobody”"),
        ('name = "Bo"', 'name = "ada"', "a second resident is named “ada”"),
        ('things = ["bar"]', 'inside = "Inn"', "“Inn” is inside itself"),
        ('home = "Hut"', 'hom = "Hut"', "`hom` is wrong: nothing has that name"),
        ('about = "I grind corn."', f'about = "{"x" * 601}"', "at most 600 characters"),
        ('words = ["comet"]', 'words = ["meteor"]', "none of the `words` is in the news"),
        ('title = "A hamlet"', 'days = 8\ntitle = "A"', "7 or less"),
        (
            'who = "Ada"',
            'gathering = { place = "Barn", day = 1, start = "9:00", end = "10:00" }\nwho = "Ada"',
            "“Barn”",
        ),
        (
            'who = "Ada"',
            'gathering = { place = "Inn", day = 1, start = "9:00", end = "8:00" }\nwho = "Ada"',
            "ends before",
        ),
    ],
)
def test_a_fault_is_refused_with_its_line(old, new, told):
    line = HAMLET[: HAMLET.index(old)].count("\n") + 1
    assert f"In line {line} " in (found := refusal(HAMLET.replace(old, new)))
    assert told in found


def test_a_home_must_have_no_places_inside_it():
    assert "“Hut” has other places inside it" in refusal(
        HAMLET.replace('name = "Mill"', 'name = "Mill"\ninside = "Hut"')
    )


def test_what_is_past_a_size_is_refused_at_the_first_entry_too_many():
    fits = HAMLET + "".join(f'[[place]]\nname = "P{each}"\n' for each in range(MAX_PLACES - 4))
    assert len(read_scenario(fits).place) == MAX_PLACES
    assert f"In line {fits.count(chr(10)) + 1} " in refusal(fits + '[[place]]\nname = "More"\n')
    assert "over the limit" in refusal(HAMLET + "#" * MAX_SCENARIO_BYTES)


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace('work = "Mill"', 'work = " mill "').replace('who = "Ada"', 'who = "ADA"'),
        lambda text: text.replace('["Ada"]', '"Ada"').replace('"I grind corn."', '"""\nI grind\n  corn.\n"""'),
    ],
)
def test_a_file_as_people_type_it_means_the_same(retyped):
    assert read_scenario(retyped(HAMLET)) == read_scenario(HAMLET)


@given(st.integers(0, len(HAMLET)), st.integers(0, 30), st.text(max_size=8))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(start, length, junk):
    try:
        scenario = read_scenario(HAMLET[:start] + junk + HAMLET[start + length :])
    except InputError:
        return
    assert {each.home for each in scenario.resident} <= scenario.spots().keys()


@given(st.integers(2, MAX_RESIDENTS))
def test_any_number_of_residents_makes_a_whole_town(count):
    town = PARTY.with_residents(count)
    names, spots = {each.name for each in town.resident}, town.spots()
    assert (len(names), len(town.news), len(set(spots.values()))) == (count, 2, len(spots))
    assert all(names.issuperset(each.follows) and each.home in spots for each in town.resident)
    assert {each.home for each in PARTY.resident} & spots.keys() == {each.home for each in town.resident}


def test_the_manuals_scenario_is_read():
    manual = (Path(__file__).parents[2] / "docs" / "town.md").read_text()
    assert read_scenario(manual.partition("```toml")[2].partition("```")[0]).news[0].gathering.minutes == (1020, 1260)
