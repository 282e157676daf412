"""Where each hand of a file begins and ends. One that cannot be read does not spoil the next."""

import re
from collections.abc import Iterable, Iterator

from hearts_replays.decoding import Piece
from hearts_replays.found import TOO_LONG, Fault, Found
from hearts_replays.notation.lines import CARD_LINES, HEAD, TAGS, Line, classify, why_not_a_title
from hearts_replays.notation.reader import read_hand
from hearts_replays.notation.words import Misread
from hearts_replays.records import MOST_CHARACTERS, HandRecord

MOST_TITLE_LINES = 20


def read_text(pieces: Iterable[Piece]) -> Iterator[Found | Fault]:
    earlier: HandRecord | Fault | None = None
    for hand in _hands(_whole_lines(pieces)):
        start = hand.lines[0].number
        try:
            if hand.size > MOST_CHARACTERS:
                raise Misread(start, TOO_LONG)
            found = read_hand(hand.lines, earlier)
            earlier = found.record
            yield found
        except Misread as error:
            earlier = Fault(error.line, str(error))
            yield earlier


class _Hand:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.kinds: set[str] = set()
        self.size = 0
        self.has_tricks = False

    @property
    def has_cards(self) -> bool:
        return self.has_tricks or "deal" in self.kinds

    def add(self, *lines: Line) -> None:
        for line in lines:
            self.size += len(line.text) + 1
            if self.size <= MOST_CHARACTERS or not self.lines:
                self.lines.append(line)
            self.kinds.add(line.kind)
            self.has_tricks |= line.kind == "play" and line.text[0] not in "{!?"

    def ends_before(self, line: Line) -> bool:
        if self.has_tricks:
            return line.kind in HEAD
        repeats = line.kind in self.kinds and line.kind not in ("deal", "tag")
        return self.has_cards and line.kind in HEAD and repeats


def _hands(lines: Iterator[Piece]) -> Iterator[_Hand]:
    hand = _Hand()
    # Prose is a title if a hand begins next, and a fault if not.
    prose: list[Line] = []
    waiting: Piece | None = None
    while piece := waiting or next(lines, None):
        line, waiting = classify(*piece, among_cards=hand.has_cards), None
        if line.kind in CARD_LINES:
            line, waiting = _with_whole_notes(line, lines)
        # Before a hand has begun, --- only underlines its title.
        if line.kind == "blank" or (line.kind == "break" and hand.kinds <= {"heading", *TAGS}):
            continue
        if line.kind == "prose" and len(prose) < MOST_TITLE_LINES and not why_not_a_title(line):
            prose.append(line)
            continue
        if hand.ends_before(line):
            yield hand
            hand = _Hand()
        if prose and not hand.lines and line.kind != "prose":
            prose = [Line(prose[0].number, "heading", "", " ".join(each.text for each in prose))]
        hand.add(*prose)
        prose = []
        if line.kind == "break":
            yield hand
            hand = _Hand()
        else:
            hand.add(line)
    hand.add(*prose)
    if hand.lines:
        yield hand


def _with_whole_notes(line: Line, rest: Iterator[Piece]) -> tuple[Line, Piece | None]:
    """The line with those that its last note runs over; and a line that was read too many."""
    parts, size, unused = [line.text], 0, None
    is_open = _leaves_note_open(line.text, False)
    while is_open and size <= MOST_CHARACTERS and (piece := next(rest, None)):
        # A forgotten brace must not swallow the next hand.
        if classify(*piece).kind in ("break", "title", "rules"):
            unused = piece
            break
        parts.append(piece.text.lstrip("> "))
        size += len(piece.text)
        is_open = _leaves_note_open(piece.text, True)
    return line._replace(text="\n".join(part.rstrip("\n") for part in parts)), unused


def _leaves_note_open(text: str, was_open: bool) -> bool:
    bare = re.sub(r"\\.", "", text)
    opened, closed = bare.rfind("{"), bare.rfind("}")
    return was_open if opened == closed else opened > closed


def _whole_lines(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A line that is too long is cut just past the limit."""
    parts: list[str] = []
    size = 0
    for line, text in pieces:
        if size <= MOST_CHARACTERS:
            parts.append(text)
            size += len(text)
        if text.endswith("\n"):
            # Cut as it is, a line of spaces with cards at its end would pass for blank.
            yield Piece(line, "".join(parts) if size <= MOST_CHARACTERS else "x" * size)
            parts, size = [], 0
