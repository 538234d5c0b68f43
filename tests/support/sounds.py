"""Recordings in any format, and speech models that only note what they are given."""

import io
import wave

import av
import numpy as np

from guardian.models.hearing import HEARD_RATE
from guardian.speech.faculties import Speech
from guardian.speech.recordings import decoded
from guardian.speech.sounds import PAUSE, WAV_HEADER


def spoken(models, text):
    return decoded(WAV_HEADER + PAUSE + models.voice.sound_of(text) + PAUSE)


def tone(seconds, rate=HEARD_RATE):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)


def as_wav(sound, rate=HEARD_RATE, width=2, channels=1):
    whole = np.repeat(np.clip(sound, -0.999, 0.999).astype(float) * 2**31, channels).astype("<i4")
    samples = whole.view(np.uint8).reshape(-1, 4)[:, -width:] ^ (128 if width == 1 else 0)
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((channels, width, rate, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()


def encoded(sound, container, codec):
    with av.open(file := io.BytesIO(), "w", format=container) as output:
        stream = output.add_stream(codec, rate=HEARD_RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "flt", "mono")
        frame.rate, frame.pts = HEARD_RATE, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


class NotingModel:
    """Stands in for either. `given` has each sound or sentence."""

    name, download_bytes = "stand-in", 12_000_000

    def __init__(self, text="", is_here=True):
        self.text, self.is_here, self.given = text, is_here, []

    def is_on_disk(self):
        return self.is_here

    def fetch(self):
        self.is_here = True

    def words_in(self, sound):
        self.given.append(sound)
        return self.text

    def sound_of(self, sentence):
        self.given.append(sentence)
        return b"\x01\x00" * 4_000


def give_speech(app, transcriber=None, voice=None):
    app.speech = Speech(transcriber, voice, app.worker)
