"""Reading hands from a file or a pipe."""

import io
from collections.abc import Iterator

from hearts_replays.decoding import pieces
from hearts_replays.found import Fault, Found
from hearts_replays.json_records import read_json

__all__ = ["Fault", "Found", "read_records"]


def read_records(stream: io.BufferedIOBase) -> Iterator[Found | Fault]:
    """Each hand, or why it cannot be understood, as soon as its end has been read."""
    return read_json(pieces(stream))
