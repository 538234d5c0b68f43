"""Pictures that say in their pixels what they show, stand-in models that read that, and real drawings."""

import itertools
import zlib
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from guardian.models.types import Eyes
from tests.support.mastodon_stub import Answer

_WIDTH = 4096
_numbers = itertools.count()


def picture_of(thing, *, scene=None, words="", clearly=1.0):
    """Pictures of one `scene` are much alike. By default each has its own."""
    told = "|".join([thing, scene or str(next(_numbers)), words, str(clearly)]).encode()
    return as_file(Image.frombytes("RGB", (200, 1), told.ljust(600)))


def screenshot_of(words):
    return picture_of("a screenshot of text.", scene="screen", words=words)


def as_file(image, kind="PNG"):
    file = BytesIO()
    image.save(file, kind)
    return file.getvalue()


def drawn_text(text):
    image = Image.new("RGB", (560, 160), "white")
    ImageDraw.Draw(image).multiline_text((20, 20), text, "black", ImageFont.load_default(26))
    return as_file(image, "JPEG")


def drawn_flag():
    """Japan's."""
    image = Image.new("RGB", (360, 240), "white")
    ImageDraw.Draw(image).circle((180, 120), 72, "#bc002d")
    return as_file(image)


def attach(server, content, **fields):
    """Serves the bytes, or any other answer of the stub's, and gives an attachment."""
    path = f"/files/{next(_numbers)}.png"
    server.answers[path] = Answer(200, content) if isinstance(content, bytes) else content
    return {"type": "image", "url": f"{server.url}{path}?whole", "preview_url": server.url + path} | fields


def _told(pixels):
    return pixels.tobytes().decode().rstrip().split("|")


def _axis(name):
    return np.eye(1, _WIDTH, zlib.crc32(name.encode()) % _WIDTH, dtype=np.float32)[0]


class ToldEmbedder:
    """With cosines of the real model's size."""

    name = "told-pictures"

    def __init__(self):
        self.pictures, self.phrases = [], []

    def embed_pictures(self, pictures):
        return np.array(list(map(self._embed, pictures)))

    def _embed(self, picture):
        thing, scene, words, clearly = _told(picture)
        self.pictures.append(thing)
        photo = 0 if words else 0.06 * _axis("a photo.")
        vector = 0.12 * float(clearly) * _axis(thing) + photo + 0.7 * _axis("picture") + 0.7 * _axis(f"scene {scene}")
        return vector / np.linalg.norm(vector)

    def embed_phrases(self, phrases):
        self.phrases += phrases
        return np.array([_axis(each) for each in phrases])


class ToldReader:
    name = "told-words"

    def __init__(self):
        self.read = []

    def lines_in(self, picture):
        self.read.append(_told(picture)[0])
        return _told(picture)[2].splitlines()


def told_eyes():
    return Eyes(ToldEmbedder(), ToldReader())
