"""Shows model downloads on the terminal."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from guardian.cli.output import warn
from guardian.models.downloads import Download


@contextmanager
def showing_downloads(running: Callable[[], list[Download]]) -> Iterator[None]:
    """A line for each tenth, which reads as well in a log as on a screen."""
    over = threading.Event()

    def watch() -> None:
        told = set()
        while not over.wait(0.25):
            for download in running():
                tenth = download.name, download.stage, 10 * download.done_bytes // max(download.total_bytes, 1)
                if tenth not in told:
                    told.add(tenth)
                    warn(str(download))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
