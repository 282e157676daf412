"""Reading hands from a file, a pipe or an upload, as JSON or as text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from hearts_engine import Malformed
from hearts_engine.rules import MOST_HANDS
from hearts_replays.decoding import Piece, pieces
from hearts_replays.found import Fault, Found
from hearts_replays.json_records import NOT_A_RECORD, read_json
from hearts_replays.notation import read_text
from hearts_replays.notation.lines import classify
from hearts_replays.notation.splitting import MOST_TITLE_LINES
from hearts_replays.records import MOST_CHARACTERS

__all__ = ["Fault", "Found", "read_records", "read_upload"]

MOST_BYTES_UPLOADED = 2_000_000
# A note in braces or a forum's [code] can start a line of text, but not like this.
_JSON = re.compile(r'\s*+(\{\s*+("|\}|$)|\[\s*+([{\[\]"]|$))')


def read_records(stream: io.BufferedIOBase) -> Iterator[Found | Fault]:
    """Each hand, or why it cannot be understood, as soon as its end has been read."""
    rest = pieces(stream)
    seen: list[Piece] = []
    prose: list[int] = []
    start = ""
    for piece in rest:
        seen.append(piece)
        start += piece.text
        whole = start.endswith("\n")
        if _JSON.match(start) or (not prose and start.lstrip().startswith("{")):
            yield from (Fault(line, NOT_A_RECORD) for line in prose)
            yield from read_json(chain([Piece(piece.line, start)], rest))
            return
        kind = classify(piece.line, start).kind if whole else None
        if kind == "blank":
            seen = [each for each in seen if each.line != piece.line]
        elif kind == "prose" and len(prose) < MOST_TITLE_LINES:
            prose.append(piece.line)
        elif whole or len(start) > MOST_CHARACTERS:
            break
        start = "" if whole else start
    yield from read_text(chain(seen, rest))


def read_upload(given: str | bytes) -> list[Found | Fault]:
    """The hands in pasted text or an uploaded file. `Malformed` if none, or past the limits."""
    data = codecs.BOM_UTF8 + given.encode(errors="replace") if isinstance(given, str) else given
    if len(data) > MOST_BYTES_UPLOADED:
        raise Malformed(f"That is more than {MOST_BYTES_UPLOADED:,} bytes. Send fewer hands.")
    hands = list(islice(read_records(io.BytesIO(data)), MOST_HANDS + 1))
    if len(hands) > MOST_HANDS:
        raise Malformed(f"That is more than {MOST_HANDS} hands.")
    if not hands:
        raise Malformed("There is no hand in that.")
    return hands
