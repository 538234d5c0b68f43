"""The parts of a reading that are not words."""

import struct

import numpy as np

from guardian.models.voice import SPOKEN_RATE

_UNKNOWN_LENGTH = 2**32 - 1
WAV_HEADER = struct.pack(
    "<4sI8sIHHIIHH4sI",
    *(b"RIFF", _UNKNOWN_LENGTH, b"WAVEfmt ", 16, 1, 1, SPOKEN_RATE, 2 * SPOKEN_RATE, 2, 16, b"data", _UNKNOWN_LENGTH),
)
"""Of one channel of 16-bit samples. It is written before their number is known, which `wave` cannot do."""
PAUSE = bytes(2 * (SPOKEN_RATE // 5))


def _tone(hertz: int) -> bytes:
    steps = np.arange(SPOKEN_RATE // 7)
    wave = np.sin(2 * np.pi * hertz * steps / SPOKEN_RATE) * np.hanning(len(steps))
    return bytes((5_000 * wave).astype("<i2")) + PAUSE


# A post can say "end of quote", but no text makes the voice sound a tone.
QUOTE_BEGINS, QUOTE_ENDS = _tone(880), _tone(587)
