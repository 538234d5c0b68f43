"""Importing files, and seeing what was stored."""

import io

from guardian.memory.diary import Upload


def take(app, files, **options):
    contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    return app.memory.imports.take_files([Upload(name, io.BytesIO(each)) for name, each in contents.items()], **options)


def stored(app):
    memories = sorted(app.memory.newest(999), key=lambda memory: int(memory.id))
    return [(f"{app.clock.local(each.at):%F}", each.quoted) for each in memories]
