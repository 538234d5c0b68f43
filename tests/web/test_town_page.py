import json
import re
import threading

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from guardian.town.hours import in_words
from guardian.town.report import CAVEAT
from guardian.town.scenario import MAX_PLACES, Scenario
from guardian.web.pages.town.map import PLOT_HEIGHT, map_of
from tests.support.town_pages import NEWS, hamlet, lived, settled
from tests.support.towns import Actor

VIEWS = ["", "?show=talks", "?show=posts", "?show=news", "?show=resident", "?show=resident&resident=1"]


@pytest.fixture
def model():
    return Actor()


def read(browser, path):
    return BeautifulSoup(browser.get(path).raise_for_status().text, "html.parser")


def words(found):
    return " ".join(found.text.split())


def test_it_opens_on_the_labelled_recording_until_there_is_a_town_of_ones_own(api, browser):
    model = api.get("towns/recording/progress").json()["progress"]["model"]
    lede = words(read(browser, "/town").select_one(".lede"))
    assert lede.startswith("A recorded run")
    assert f"played by {model}. Fiction" in lede

    lived(api)
    assert read(browser, "/town").h1.text == "A hamlet"
    assert [each["href"] for each in read(browser, "/town/all").select("a.entry")] == ["/town/1", "/town/recording"]


def test_nothing_later_than_the_slider_shows(api, browser):
    town, chronicle = lived(api), api.get("towns/1/runs/0").json()["chronicle"]
    hearer = town["news"][0]["reached"][1]
    number = list(chronicle["lives"]).index(hearer["name"])
    assert chronicle["talks"]
    assert chronicle["posts"]

    def panel(minute, show):
        return read(browser, f"/town/1/panel?minute={minute}&show={show}&resident={number}")

    for minute, knows in [(hearer["minute"] - 5, False), (hearer["minute"], True)]:
        assert (hearer["name"] in [each.text for each in panel(minute, "news").select(".grapevine ul .who")]) == knows
        assert any(NEWS in each.text for each in panel(minute, "resident").select("[id^=memory-]")) == knows
    for kind in ("talks", "posts"):
        first = chronicle[kind][0]["minute"]
        assert panel(first - 5, kind).select("article") == []
        assert panel(first, kind).select_one("article .when").text == in_words(first)


def test_the_words_for_the_map_have_everyone_where_the_chronicle_has_them(api, browser):
    lived(api)
    stay = api.get("towns/1/runs/0").json()["chronicle"]["lives"]["Ann"]["stays"][1]

    def ann_at(minute):
        listed = read(browser, f"/town/1?minute={minute}").select("#whereabouts li")
        assert sorted(each.a.text for each in listed) == ["Ann", "Bo", "Cy"]
        [ann] = [each for each in listed if each.a.text == "Ann"]
        return ann.find_previous("h3").text, "on the way" in ann.text, "hearth" in ann.text

    assert ann_at(stay["leaves"]) == ("Hut", False, False)
    assert ann_at(stay["leaves"] + 1) == ("Inn", True, False)
    assert ann_at(stay["arrives"]) == ("Inn", False, True)


def test_what_the_model_wrote_leads_to_the_towns_log_and_the_scenarios_words_have_no_mark(api, browser):
    lived(api)
    talk = read(browser, "/town/1?show=talks&minute=9999").select_one(".talk")
    assert words(talk.select_one(".fiction")).startswith("AIfiction")
    assert talk.select_one(".words").text in read(browser, talk.select_one(".fiction")["href"]).article.text

    memories = read(browser, "/town/1?show=resident&minute=9999").select(".resident > [id^=memory-]")
    assert {bool(each.select(".fiction")) for each in memories if "Knew from the start" not in each.text} == {True}
    assert (memories[-1].p.text, memories[-1].select(".ai")) == (NEWS, [])
    log = read(browser, "/log")
    assert ("each town keeps its own log" in log.text, log.select("article")) == (True, [])


def test_markup_in_a_scenario_or_a_visit_stays_text(api, browser):
    odd = "<img src=x onerror='a()'>\"&amp;"
    lived(api, toml=hamlet(title=odd, inn=odd, thing=odd, ann=odd, about=odd, news=f"{odd} {NEWS}"))
    api.post("towns/1/visits", json={"kind": "interview", "resident": odd, "words": odd}).raise_for_status()
    for path in [f"/town/1{each or '?'}&minute=9999" for each in VIEWS] + [
        "/town/1/report",
        "/town/1/log",
        "/town/all",
    ]:
        shown = read(browser, path).body
        assert odd in shown.text, path
        assert shown.select("img, script, [onerror], [style]") == [], path
    assert json.loads(read(browser, "/town/1").select_one("#stage")["data-film"])["residents"][0]["name"] == odd


def test_a_rehearsals_report_has_the_caveat_the_contrast_and_the_folded_posts(api, browser):
    town = lived(api, "town-rehearsals", rule="No comets", seeds=1)
    report, contrast = read(browser, "/town/1/report"), town["comparison"]["news"][0]
    assert report.select_one("#report > :first-child").text == CAVEAT
    means = [float(each.text) for each in report.select("#news-1 .ranged strong")]
    assert means == [contrast["without_rule"]["mean"], contrast["with_rule"]["mean"]]
    assert NEWS in report.select_one("#folds details .words").text

    heights = [float(re.findall(r"V([\d.]+)", each["d"])[-1]) for each in report.select("#news-1 .curve")]
    assert [round(3 * (100 - each) / 100) for each in heights] == [
        len(run["news"][0]["reached"]) for run in town["runs"]
    ]
    free, ruled = (read(browser, f"/town/1?run={run}&show=posts&minute=9999") for run in (0, 1))
    assert (free.select(".is-folded"), ruled.select_one(".is-folded .tag").text) == ([], "Folded")
    assert read(browser, "/town/1?show=resident").select("[data-kind=whisper]") == []


def test_a_town_that_has_only_begun_opens_and_one_that_failed_says_why(api, browser, model):
    go_on = threading.Event()
    model.before_each = lambda: go_on.wait(30) / 0
    api.post("town-rehearsals", json={"toml": hamlet(), "rule": "No comets"}).raise_for_status()
    for path in (*VIEWS, "?run=5", "?run=5&show=resident", "/report", "/log"):
        assert [each.text for each in read(browser, f"/town/1{path}").select("#progress button")] == ["Pause the run"]
    go_on.set()

    assert settled(api, 1)["state"] == "failed"
    card = read(browser, "/town/1").select_one("#progress")
    assert card.select_one(".problem").text
    assert [each.text for each in card.select("button")] == ["Resume", "Remove"]


def test_with_no_language_model_it_says_so_and_offers_the_recording(app, browser):
    object.__setattr__(app.models, "chat", None)
    starting = read(browser, "/town/new")
    assert starting.select("#start") == []
    assert "no language model" in starting.select_one("a[href='/town/recording']").parent.text
    assert read(browser, "/town/recording?show=resident").select("[data-visit], [data-api$=resume]") == []


def test_a_damaged_town_can_be_removed_and_keeps_no_other_from_opening(app, api, browser):
    lived(api)
    (app.home.data / "towns/1/study.json").write_text("{")
    assert browser.get("/town").url.path == "/town/recording"
    assert read(browser, "/town/all").select_one(".problem + form")["data-api"] == "DELETE /towns/1"


@pytest.mark.parametrize("path", ["9", "recording?run=1", "recording?resident=999", "recording/log/x"])
def test_what_is_not_there_is_not_found(browser, path):
    assert browser.get(f"/town/{path}").status_code == 404


@given(st.lists(st.integers(0, MAX_PLACES), min_size=1, max_size=MAX_PLACES))
def test_any_tree_of_places_is_drawn_with_each_on_a_plot_of_its_own_in_its_district(parents):
    outer = {f"P{number}": f"P{parent}" if parent < number else None for number, parent in enumerate(parents)}
    people = [{"name": name, "about": "I live here.", "home": list(outer)[-1]} for name in ("Ann", "Bo")]
    places = [{"name": name, "inside": inside} for name, inside in outer.items()]
    drawn = map_of(Scenario(title="Any", place=places, resident=people))

    assert {each.name for each in drawn.plots} == outer.keys() - outer.values()
    assert len({(each.x, each.y) for each in drawn.plots}) == len(drawn.plots)
    for plot in drawn.plots:
        top = outer[plot.name]
        while outer.get(top):
            top = outer[top]
        assert [each.name for each in drawn.districts if each.y <= plot.y < each.y + each.height] == [top]
        assert (plot.x < drawn.width, plot.y + PLOT_HEIGHT <= drawn.height) == (True, True)
