import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.posts import settle

PAGES = ["/", "/week", "/welcome", "/feed", "/feed?q=nothing", "/values", "/values/corrections", "/preview?value_id=1"]
PAGES += [
    "/values/charts",
    "/saved",
    "/commitments",
    "/chat",
    "/memory",
    "/memory/about-you",
    "/memory/add",
    "/memory/1",
    "/log?verify=true",
    "/settings",
    "/nothing",
]
PAGES += [f"/settings/{subject}" for subject in ("account", "feed", "companion", "reminders", "apps", "data", "health")]
# Every post has the same panel, and axe takes long over forty of them.
OPEN_ALL = """
    document.querySelectorAll('.why').forEach((each, index) => index > 2 && each.remove());
    document.querySelectorAll('details').forEach((each) => each.removeAttribute('name'));
    document.querySelectorAll('details:not([data-load])').forEach((each) => { each.open = true; });
"""


def is_keyed(request):
    return "x-guardian-page" in request.headers


def faults_of(page):
    page.evaluate(OPEN_ALL)
    found = [
        f"{page.url}: {each['id']} at {each['nodes'][0]['html'][:200]}"
        for each in Axe().run(page).response["violations"]
        if each["impact"] in ("serious", "critical")
    ]
    return found + [f"{page.url} scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 375)])
def test_axe_finds_nothing_serious_on_any_page(visit, open_app, model, theme, width):
    app = open_app(demo=True)
    app.syncer.sync()
    for statement in ("No election", "More waxwings", "Keep your replies short"):
        app.values.state(statement)
    app.saved.save("1")
    app.corrections.correct("3", "fold", because="Too dark")
    model.replies = ["I am a real human being.", "You are worried about the dentist."]
    for message in (
        "Hello there",
        "I am worried about my dentist appointment today at 4 pm.",
        "Mute football for a week",
    ):
        list(app.talk(message))
    app.planner.make(app.clock.today())
    app.digests.make(app.clock.today())
    settle(app)

    _, page = visit(demo=True)
    page.expected_errors.append("404")
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 800})
    faults = []
    for path in PAGES:
        with page.expect_response(lambda each, at=path: each.url.endswith(at) and is_keyed(each.request)) as answer:
            page.goto(path)
        assert answer.value.status == (404 if path == "/nothing" else 200), path
        faults += faults_of(page)
    page.goto("/settings/account")
    page.get_by_role("button", name="Leave the demo").click()
    page.wait_for_url("/welcome")
    assert faults + faults_of(page) == []
