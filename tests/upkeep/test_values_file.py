from datetime import UTC, datetime, time

import pytest

from policies.values import Description, Hours, Reading, Value
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub
from tests.support.processes import Installation

UNTIL = datetime(2026, 4, 1, 18, tzinfo=UTC)


def held(app):
    return [(value.statement, value.reading) for value in app.values.all()]


def bring_in(api, text):
    return api.post("values-file", json={"toml": text})


def test_values_arrive_just_as_they_left_and_a_second_import_adds_nothing(app, elsewhere, api_of, now):
    detailed = Reading(
        *("fold", "work", "tone"),
        strength="mild",
        exceptions=("@bo", "pay"),
        people=("ann",),
        hours=Hours(time(18), time(6)),
        until=UNTIL,
        strict=True,
    )
    app.values.save(Value("", 'No "work" \\ 日本語\n[[value]]', detailed))
    app.values.save(Value("", "No football for a week", Reading("fold", "football")))
    app.values.save(Value("", "No football for a week", Reading("fold", "soccer")))
    app.values.save(Value("", "No politics", Reading("none")))
    only = Reading("fold", exceptions=(Description(languages=("en",), forms=("poll",)), "birds"), weekdays=("sun",))
    app.values.save(Value("", "Only English", only))
    app.values.save(Value("", "Less of that", Reading("fold", boosters=("*@a.example",), share=0.5, since=UNTIL)))
    text = api_of(app).get("values-file").text

    assert bring_in(api_of(elsewhere), text).json() == {"added": 6, "updated": 0, "unchanged": 0}
    assert bring_in(api_of(elsewhere), text).json() == {"added": 0, "updated": 0, "unchanged": 6}
    assert held(elsewhere) == held(app)


def test_a_statement_is_enough_and_an_edit_updates_the_value(app, api_of, now):
    api, text = api_of(app), '\ufeff[[value]]\r\nstatement = "No football for a week"\r\n'
    bring_in(api, text)
    now.advance(days=1)
    assert bring_in(api, text.replace("No f", "no  F")).json()["unchanged"] == 1
    assert bring_in(api, text + "until = 2026-04-01T18:00:00").json()["updated"] == 1
    assert held(app) == [("No football for a week", Reading("fold", "football", until=UNTIL))]


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("[[value]]\nstatement = “Curly”", "line 4"),
        ('[[values]]\nstatement = "x"', "`values`"),
        ('[[value]]\nstatement = "x"\nacton = "fold"', "value 2, `acton`"),
        ('[[value]]\nstatement = "x"\naction = "delete"', "value 2, `action`"),
        ('[[value]]\nsubject = "x"', "value 2, `statement`"),
        ('[[value]]\nstatement = " "', "value 2"),
        ('[[value]]\nstatement = "x"\n' * 100, "limit is 100"),
        ('until = "tomorrow"', "such as 2026-03-08T18:00"),
        ('hours = { start = "6pm", end = "7pm" }', "such as 18:00"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ("#" * 2**20, "over the limit"),
    ],
    ids=lambda each: each[-20:],
)
def test_a_fault_is_named_and_nothing_is_imported(app, api_of, rest, named):
    answer = bring_in(api_of(app), f'[[value]]\nstatement = "No football"\n{rest}')
    assert (answer.status_code, held(app)) == (422, [])
    assert named in answer.json()["detail"]


def test_the_command_writes_the_file_with_no_model(app, api_of, tmp_path):
    app.values.save(Value("", "No football", Reading("fold", "football")))
    Installation(app.home.root).without_models().output("values", "export", tmp_path / "values.toml")
    assert (tmp_path / "values.toml").read_text() == api_of(app).get("values-file").text


def test_keyword_filters_become_proposals_once_and_change_nothing(app, api_of):
    def keyword_filter(*words, **fields):
        return {"id": "1", "title": "Mine", "keywords": [{"keyword": word} for word in words]} | fields

    filters = [
        keyword_filter("#Eurovision", "song contest", expires_at=UNTIL.isoformat()),
        keyword_filter("over", expires_at="2020-01-01T00:00:00Z"),
        keyword_filter("elsewhere", context=["notifications"]),
        keyword_filter(),
    ]
    with MastodonStub() as server:
        server.answers["/api/v2/filters"] = Answer(200, filters)
        app.accounts.connect(server.url, TOKEN)
        [proposal] = api_of(app).post("filter-imports").json()["items"]
        assert api_of(app).post("filter-imports").json()["items"] == held(app) == []

    app.proposals.accept(proposal["id"])
    subject, words = "Eurovision, song contest", ("#Eurovision", "song contest")
    assert held(app) == [(f"Fewer posts about {subject}", Reading("fold", subject, words=words, until=UNTIL))]
