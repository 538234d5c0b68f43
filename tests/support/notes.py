from guardian.store.memories import NewMemory


def note(app, *texts, **fields):
    return app.memory.add([NewMemory("note", text, app.clock.now(), **fields) for text in texts])
