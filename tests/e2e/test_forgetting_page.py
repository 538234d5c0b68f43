from playwright.sync_api import expect

from tests.support.browsers import press
from tests.support.talk import say


def test_the_page_says_how_much_goes_and_a_no_keeps_it(visit):
    app, page = visit()
    for message in ("I have lupus.", "I walked far."):
        say(app, message)
    page.goto("/memory/1")

    page.agrees = False
    with page.expect_event("dialog"):
        press(page, "Forget")
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    assert page.asked == [
        "This deletes 1 memory of yours, 2 memories that Guardian wrote and 4 texts in the log, for good. Go ahead?"
    ]
    assert app.store.memories.count() == 4

    page.agrees = True
    press(page, "Forget")
    expect(page.locator("article.memory .words")).to_have_text(["I walked far."])
