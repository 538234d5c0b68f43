"""Makes any text safe to store and to print."""

import re

# Controls that steer a terminal, overrides that reorder the text around them, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)
