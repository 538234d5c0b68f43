"""Reads a recording, in memory and within limits."""

import io
from collections.abc import Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING

import numpy as np

from connectors.errors import InputError
from guardian.limits import MAX_SOUND_SECONDS
from guardian.models.hearing import HEARD_RATE
from guardian.models.types import Floats

if TYPE_CHECKING:
    from av import AudioFrame

# FFmpeg also knows playlists and scripts, and would open the files and addresses that they name.
_ONLY_ITSELF = {"format_whitelist": "wav,flac,mp3,aac,ogg,matroska,mov", "protocol_whitelist": "none"}
_RATES = range(1_000, 768_001)
_SLACK_SECONDS = 1  # A recorder that is stopped at the limit runs a little over.


def decoded(recording: bytes) -> Floats:
    """One channel at `HEARD_RATE`. The format is told from the bytes, whatever the sender calls it."""
    import av

    pieces = [np.zeros(0, np.float32)]
    try:
        for _, alike in groupby(_frames(recording), lambda each: (each.rate, each.format.name, each.layout.name)):
            resampler = av.AudioResampler("flt", rate=HEARD_RATE)
            pieces += [_mixed(each) for frame in chain(alike, [None]) for each in resampler.resample(frame)]
    except (av.FFmpegError, OSError, ValueError, OverflowError):
        raise _unreadable() from None
    return np.concatenate(pieces)


def _frames(recording: bytes) -> Iterator["AudioFrame"]:
    """The length is counted while decoding, since a browser's file states none and another's may be false."""
    import av

    seconds = 0.0
    with av.open(io.BytesIO(recording), "r", container_options=_ONLY_ITSELF, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise _unreadable()
        for frame in container.decode(audio=0):
            if frame.rate not in _RATES:
                raise _unreadable()
            seconds += frame.samples / frame.rate
            if seconds > MAX_SOUND_SECONDS + _SLACK_SECONDS:
                raise InputError(
                    cause=f"The recording is over the limit of {MAX_SOUND_SECONDS // 60} minutes.",
                    fix="Shorten it, or send it in parts.",
                )
            yield frame


def _mixed(frame: "AudioFrame") -> Floats:
    """FFmpeg mixes only those numbers of channels for which it knows where the loudspeakers stand."""
    mean: Floats = np.nan_to_num(frame.to_ndarray()).clip(-1, 1).reshape(frame.samples, -1).mean(axis=1)
    return mean


def _unreadable() -> InputError:
    return InputError(
        cause="That is not a recording that Guardian can read.",
        fix="Send a whole WAV, FLAC, MP3, AAC, M4A, MP4, Ogg or WebM file with sound in it, and not a playlist.",
    )
