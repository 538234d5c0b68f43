from connectors import post
from connectors.post import Entry
from guardian.store.people import known_people
from policies.values import KnownPerson
from tests.support.posts import ME, make_post, receive


def test_those_followed_come_first_then_authors_and_boosters_each_once_with_a_server(app):
    receive(app, make_post("Old", author="Ola@north.example", author_name="Ola"), make_post("Hi", author="ann"))
    latest = make_post("New", author="ola@north.example", author_name="Ola Berg")
    app.store.posts.save([Entry("9", latest, boosted_by="kit")], ME, app.clock.now())
    assert known_people(app.store.db, [post.Person("5", "ann", "Ann Lee")]) == [
        KnownPerson("ann@home.example", "Ann Lee", followed=True),
        KnownPerson("ola@north.example", "Ola Berg", followed=False),
        KnownPerson("kit@home.example", "", followed=False),
    ]
