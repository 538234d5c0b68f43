import copy
from datetime import UTC, datetime, time, timedelta

import pytest

from connectors.errors import NotReadyError
from connectors.mastodon.signin import PASTED_CODE
from guardian.outlets.pacing import UNFOLDING
from guardian.upkeep.archive import export_to
from guardian.upkeep.restore import restore_from
from policies.values import Hours
from tests.support.filters import attached, by, fold_author, guardians, post_id
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub
from tests.support.posts import actions, settle

FILTERS = "/api/v2/filters"


@pytest.fixture
def value(app, server):
    app.accounts.connect(server.url, TOKEN)
    return fold_author(app, "bo")


@pytest.fixture
def folded(app, server, value):
    """Filter sync is on and level."""
    server.publish(2)
    ids = server.publish(3, **by("bo"))
    turn_on(app)
    sync(app)
    return ids


def turn_on(app):
    app.filter_sync.configure(enabled=True)
    settle(app)


def sync(app):
    app.syncer.sync()
    settle(app)


def filter_calls(server):
    return [call for call in server.calls if call.path.startswith(FILTERS)]


def changes(server):
    return [call for call in filter_calls(server) if call.method != "GET"]


def test_it_is_off_until_turned_on_and_says_first_what_the_admin_can_see(app, api, server, value):
    server.publish(**by("bo"))
    sync(app)
    state = api.get("filter-sync").json()

    assert (state["enabled"], state["allowed"], changes(server)) == (False, True, [])
    assert "admin can see" in state["notice"]


def test_folded_posts_are_attached_newest_first_to_a_filter_that_says_ai_and_nothing_of_the_value(api, server, folded):
    [made] = guardians(server)

    assert [entry["status_id"] for entry in made["statuses"]] == folded[::-1]
    assert (made["filter_action"], made["context"], made["keywords"]) == ("warn", ["home"], [])
    assert "Guardian AI" in made["title"]
    assert "bo" not in made["title"]
    assert [(each["title"], each["posts"]) for each in api.get("filter-sync").json()["filters"]] == [(made["title"], 3)]


def test_a_boost_attaches_the_boosted_post(app, server, folded):
    [inner] = server.publish(to="elsewhere", **by("bo"))
    server.publish(reblog=server.statuses[inner])
    sync(app)

    assert attached(server) == sorted([*folded, inner])


def test_each_request_leaves_work_pending_until_the_server_matches(app, api, server, value):
    [first, second] = server.publish(2, **by("bo"))
    sync(app)

    def after(method, path, **body):
        assert api.request(method, path, json=body or None).is_success
        assert api.get("status").json()["pending"] > 0
        settle(app)
        assert api.get("status").json()["pending"] == 0
        return attached(server)

    assert after("PUT", "filter-sync", enabled=True) == [first, second]
    assert after("POST", f"feed/{post_id(app, server, first)}/corrections", action="show") == [second]
    assert after("DELETE", "corrections/1") == [first, second]
    [third] = server.publish(**by("bo"))
    assert after("POST", "sync") == [first, second, third]
    assert after("DELETE", f"values/{value.id}") == []
    assert guardians(server) == []


def test_guardians_own_filter_is_no_reason_to_fold_but_the_users_is(app, server, value, folded):
    server.add_filter("Spoilers", statuses=[{"id": "theirs", "status_id": folded[0]}])
    sync(app)  # The posts now come with `filtered`.
    app.values.remove(value.id)
    settle(app)

    assert actions(app, [post_id(app, server, each) for each in folded]) == ["fold", "show", "show"]
    assert guardians(server) == []


def test_a_post_folded_by_hand_gets_a_filter_for_as_long_as_it_needs_one(app, server, folded):
    correction = app.corrections.correct(post_id(app, server, "1"), "fold")
    settle(app)
    assert ("1" in attached(server), len(guardians(server))) == (True, 2)

    app.undo_correction(correction.id)
    settle(app)
    assert (attached(server), len(guardians(server))) == (folded, 1)


def test_a_filter_can_be_named_and_stays_marked(app, api, server, value, folded):
    titles = []
    for name in (" Match\n day ", ""):
        api.put("filter-sync", json={"enabled": True, "titles": {value.id: name}}).raise_for_status()
        settle(app)
        titles += [each["title"].partition(" (Guardian AI")[0] for each in guardians(server)]

    assert (titles, attached(server)) == (["Match day", f"Folded by value {value.id}"], folded)


@pytest.mark.parametrize("titles", [{"1": "x" * 61}, {"99": "Sport"}, {"1": None}, ["Sport"]])
def test_a_bad_title_is_refused_and_changes_nothing(api, server, value, titles):
    assert api.put("filter-sync", json={"enabled": True, "titles": titles}).status_code == 422
    assert (api.get("filter-sync").json()["enabled"], server.filters) == (False, {})


@pytest.mark.parametrize("tells_scopes", [True, False])
def test_without_the_scope_it_stays_off_and_says_how_to_sign_in_again(app, api, server, tells_scopes):
    server.scopes, server.tells_scopes = ["read"], tells_scopes
    app.accounts.connect(server.url, TOKEN)
    answer = api.put("filter-sync", json={"enabled": True})
    settle(app)
    state = api.get("filter-sync").json()

    assert (answer.status_code, f"guardian login {server.url} --filters" in answer.text) == (409, True)
    assert (state["enabled"], state["allowed"], state["problem"]) == (False, False, None)


def test_a_server_without_such_filters_is_told_so(api, server, value):
    server.answers[FILTERS] = Answer(404)
    answer = api.put("filter-sync", json={"enabled": True})

    assert (answer.status_code, "does not offer" in answer.text) == (409, True)


def test_a_revoked_token_is_a_problem_and_not_endless_work(app, server, folded):
    server.answers[FILTERS] = Answer(401)
    app.corrections.correct(post_id(app, server, folded[0]), "show")
    settle(app)

    assert app.status().pending == 0
    assert ["guardian login" in problem for problem in app.status().problems] == [True]


def test_a_server_fault_keeps_the_work_pending(app, open_app, server, folded):
    server.answers[FILTERS] = Answer(503)
    app.corrections.correct(post_id(app, server, folded[0]), "show")
    while app.worker.step():
        pass
    assert (app.status().pending > 0, len(app.status().problems)) == (True, 1)

    del server.answers[FILTERS]
    restarted = open_app()
    settle(restarted)
    assert (attached(server), restarted.status().problems) == (folded[1:], [])


def test_a_post_that_the_server_refuses_is_passed_over_and_tried_again_later(app, server, now, value):
    ids = server.publish(3, **by("bo"))
    sync(app)
    hidden = server.statuses.pop(ids[1])
    turn_on(app)
    assert (attached(server), app.status().pending) == ([ids[0], ids[2]], 0)

    server.statuses[ids[1]] = hidden
    now.advance(hours=2)
    sync(app)
    assert attached(server) == ids


def test_a_backlog_leaves_most_of_the_rate_limit_alone_and_lets_a_correction_through(app, open_app, server, now, value):
    minutes = [now() - timedelta(minutes=ago) for ago in range(150, 0, -1)]
    ids = [server.publish(created_at=at.isoformat(), **by("bo"))[0] for at in minutes]
    sync(app)
    turn_on(app)
    app = open_app()
    sync(app)
    app.corrections.correct(post_id(app, server, ids[-1]), "show")
    settle(app)

    assert len(filter_calls(server)) <= UNFOLDING.calls < 300 / 2
    assert [each in attached(server) for each in (ids[-1], ids[-2], ids[0])] == [False, True, False]
    assert (app.status().pending, app.filter_sync.state().waiting_until > now()) == (0, True)

    now.advance(minutes=5)
    settle(app)
    assert (attached(server), app.filter_sync.state().waiting_until) == (sorted(ids[:-1]), None)


def test_frequent_syncs_with_nothing_new_spend_few_calls(app, server, folded):
    server.calls.clear()
    for _ in range(15):
        sync(app)

    assert 0 < len(filter_calls(server)) - 15 <= 10  # Each sync reads the filters too, for those that hide.


@pytest.mark.parametrize(("code", "remaining"), [(429, 0), (200, 140)])
def test_it_waits_when_the_server_says_so_or_half_the_limit_is_used(app, server, now, folded, code, remaining):
    now.moment = datetime.now(UTC)  # The server's times are real.
    reset = (now() + timedelta(minutes=3)).isoformat()
    limits = {"X-RateLimit-Limit": 300, "X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": reset}
    server.answers[FILTERS] = Answer(code, [], limits)
    server.calls.clear()
    app.store.work.add("filters")
    settle(app)
    assert (len(filter_calls(server)), app.status().pending, app.status().problems) == (1, 0, [])

    del server.answers[FILTERS]
    now.advance(minutes=4)
    settle(app)
    assert len(filter_calls(server)) > 1


@pytest.mark.parametrize("old", [2, 60])
def test_old_entries_are_pruned_in_few_calls(app, server, now, value, old):
    server.publish(old, **by("bo"))
    turn_on(app)
    sync(app)
    now.advance(days=8)
    new = server.publish(**by("bo"))
    server.calls.clear()
    sync(app)

    assert (attached(server), len(filter_calls(server))) == (new, 5)


def test_a_value_with_hours_folds_in_apps_only_then(app, server, now, folded):
    fold_author(app, "ann", hours=Hours(time(8), time(10)))
    settle(app)
    assert len(attached(server)) == 5

    now.advance(hours=2)
    sync(app)
    assert attached(server) == folded


@pytest.mark.parametrize("change", [{"title": "Mine now"}, {"filter_action": "hide"}, {"statuses": []}, None])
def test_a_filter_that_was_changed_or_deleted_by_hand_is_put_back(app, server, folded, change):
    [made] = guardians(server)
    title = made["title"]
    made.update(change) if change else server.filters.clear()
    sync(app)

    assert [(each["title"], each["filter_action"]) for each in server.filters.values()] == [(title, "warn")]
    assert attached(server) == folded


def test_turning_it_off_removes_its_own_at_once_and_not_even_a_look_alike(app, server, folded):
    [made] = guardians(server)
    theirs = [server.add_filter(made["title"], "cats"), server.add_filter("Other (Guardian AI 000000)")]
    before = copy.deepcopy(theirs)
    state = app.filter_sync.configure(enabled=False)

    assert (list(server.filters.values()), state.enabled, state.filters) == (before, False, [])
    assert app.status().pending == 0


def test_another_account_starts_with_it_off_and_the_earlier_one_is_left_clean(app, server, folded):
    with MastodonStub() as other:
        app.accounts.connect(other.url, TOKEN)
        sync(app)

        assert (server.filters, changes(other), app.filter_sync.state().enabled) == ({}, [], False)


def test_filters_that_could_not_be_removed_from_an_earlier_account_go_when_it_is_back(app, server, folded):
    server.answers[FILTERS] = Answer(503)
    with MastodonStub() as other:
        app.accounts.connect(other.url, TOKEN)
        settle(app)
        assert server.url in app.filter_sync.state().problem

        del server.answers[FILTERS]
        app.accounts.connect(server.url, TOKEN)
    sync(app)
    assert (server.filters, app.filter_sync.state().problem) == ({}, None)


def test_the_demo_has_no_filter_sync(open_app):
    with pytest.raises(NotReadyError, match="Leave the demo"):
        open_app(demo=True).filter_sync.configure(enabled=True)


def test_saving_titles_leaves_it_on_or_off(app, api, server, value, folded):
    api.put("filter-sync", json={"titles": {value.id: "Sport"}})
    settle(app)
    assert [each["title"][:5] for each in guardians(server)] == ["Sport"]

    app.filter_sync.configure(enabled=False)
    assert api.put("filter-sync", json={"titles": {value.id: "Games"}}).json()["enabled"] is False
    settle(app)
    assert server.filters == {}


def test_no_filter_grows_large_and_a_value_still_counts_as_one(app, server, now, value, monkeypatch):
    monkeypatch.setattr("guardian.outlets.filter_plan.FILTER_SIZE", 4)
    ids = server.publish(10, **by("bo"))
    turn_on(app)
    sync(app)
    assert [len(each["statuses"]) for each in guardians(server)] == [4, 4, 2]
    assert [(each.value_id, each.posts) for each in app.filter_sync.state().filters] == [(value.id, 10)]

    for status_id in ids[-3:]:
        app.corrections.correct(post_id(app, server, status_id), "show")
    settle(app)
    assert (attached(server), len(guardians(server))) == (sorted(ids[:-3]), 2)


@pytest.mark.parametrize("on_at_export", [True, False])
def test_a_restore_removes_the_filters_that_were_made_after_the_export(
    app, open_app, server, folded, tmp_path, on_at_export
):
    app.filter_sync.configure(enabled=on_at_export)
    export_to(app.home, tmp_path / "all.zip")
    fold_author(app, "ann")
    turn_on(app)
    theirs = server.add_filter("Spoilers", "finale")
    (tmp_path / "home").rename(tmp_path / "lost")

    restored = open_app()
    restore_from(restored.home, tmp_path / "all.zip")
    sign_in = restored.accounts.begin_sign_in(server.url, PASTED_CODE, [] if on_at_export else ["filters"])
    restored.accounts.finish_sign_in(sign_in.state, server.consent(sign_in.url))
    sync(restored)

    assert (attached(server), len(guardians(server))) == ((folded, 1) if on_at_export else ([], 0))
    assert (theirs in server.filters.values(), restored.status().problems) == (True, [])


def test_while_it_is_on_without_the_permission_settings_offers_to_allow_it(app, api, server, folded):
    server.scopes = ["read"]
    app.accounts.connect(server.url, TOKEN)

    assert 'name="permissions" value="filters"' in api.get(api.base_url.join("/settings/apps")).text
