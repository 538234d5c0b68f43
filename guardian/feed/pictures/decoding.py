"""From a stranger's bytes to pixels, within limits."""

from io import BytesIO

import numpy as np

from connectors.mastodon.pictures import PictureError
from guardian.limits import MAX_PICTURE_PIXELS
from guardian.models.types import Pixels

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
_LONGEST_SIDE = 1600


def pixels_of(content: bytes) -> Pixels:
    """Upright, on white, and of a moving picture the first frame."""
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > MAX_PICTURE_PIXELS:  # Only its header has been read so far.
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise PictureError("too_many_pixels") from None
    except Exception as error:  # Each format has its own error types.
        raise PictureError("broken") from error
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return np.array(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB"))
