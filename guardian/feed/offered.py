"""The posts that a reader has been offered so far. It travels as the cursor, so Guardian keeps no record of reading."""

import base64
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from connectors.errors import InputError

_MAX_BYTES = 8_000_000


class BadCursorError(InputError):
    def __init__(self) -> None:
        super().__init__(cause="That cursor is not from this list.", fix="Pass the `next` of the page before, or none.")


@dataclass(frozen=True)
class Offered:
    """A bit for each post id. A day's ids run on, so the days that are done take next to no room."""

    bits: bytes = b""

    @classmethod
    def from_cursor(cls, cursor: str | None) -> "Offered":
        if not cursor:
            return cls()
        unpacker = zlib.decompressobj()
        try:
            bits = unpacker.decompress(base64.urlsafe_b64decode(cursor + "=="), _MAX_BYTES)
        except (ValueError, zlib.error):
            raise BadCursorError from None
        if not unpacker.eof:
            raise BadCursorError
        return cls(bits)

    @property
    def cursor(self) -> str:
        return base64.urlsafe_b64encode(zlib.compress(self.bits)).decode().rstrip("=") if self.bits else ""

    def __contains__(self, post_id: str) -> bool:
        byte, bit = divmod(int(post_id), 8)
        return byte < len(self.bits) and bool(self.bits[byte] >> bit & 1)

    def latest_first(self) -> Iterator[str]:
        for byte in range(len(self.bits) - 1, -1, -1):
            if bits := self.bits[byte]:
                yield from (str(8 * byte + bit) for bit in range(7, -1, -1) if bits >> bit & 1)

    def including(self, post_ids: Iterable[str]) -> "Offered":
        bits = bytearray(self.bits)
        for byte, bit in (divmod(int(each), 8) for each in post_ids):
            bits += bytes(max(0, byte + 1 - len(bits)))
            bits[byte] |= 1 << bit
        return Offered(bytes(bits))


def cursor_of(post_ids: Iterable[str]) -> str:
    return Offered().including(post_ids).cursor
