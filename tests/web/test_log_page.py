import pytest
from bs4 import BeautifulSoup

from tests.support.notes import files_with
from tests.support.talk import say


def read(browser, path):
    return BeautifulSoup(browser.get(path).text, "html.parser")


@pytest.fixture
def with_an_aside(app, model):
    model.replies = ["That sounds exhausting."]
    reply = say(app, "<aim I want to rest more.>").reply
    assert "proposed" in reply.text
    return reply


def test_a_reply_with_an_aside_is_one_entry_with_readable_inputs_linked_from_chat(app, browser, with_an_aside):
    [entry] = [each for each in app.store.outputs.newest(9) if each.purpose == "chat"]
    assert (entry.text, entry.persona) == (with_an_aside.text, app.persona.read().version)

    linked = read(browser, read(browser, "/chat").select_one(".turn.reply a[href^='/log']")["href"])
    [shown] = linked.select("article.output")
    assert with_an_aside.text in shown.text
    assert [each.text for each in shown.select("dd .words")] == ["I want to rest more."]


def test_forgetting_that_reply_takes_both_of_its_parts(app, with_an_aside):
    app.memory.forget([app.memory.newest(1, kind="reply")[0].id])
    assert files_with(app, "exhausting") == []


def test_the_search_and_the_filter_keep_each_other(browser):
    page = read(browser, "/log?flagged=true&q=a%26b")
    fields = {each["name"]: each["value"] for each in page.select("form[action='/log'] input")}
    assert fields == {"q": "a&b", "flagged": "true"}
    assert [each["href"] for each in page.select("main .tabs a")] == ["/log?q=a%26b", "/log?q=a%26b&flagged=true"]
