from guardian.store.memories import NewMemory
from tests.support.talk import unmarked


def note(app, *texts, **fields):
    added = app.memory.add([NewMemory("note", unmarked(text), app.clock.now(), **fields) for text in texts])
    app.listener.catch_up_now()
    return app.store.memories.by_ids(each.id for each in added)


def found(app, query, **options):
    return [each.memory.text for each in app.retriever.search(query, **options)]


def files_with(app, *words):
    """The files in the data folder whose bytes hold any of these, in any case."""
    files = [path for path in app.home.data.rglob("*") if path.is_file()]
    return [path.name for path in files if any(word.lower().encode() in path.read_bytes().lower() for word in words)]
