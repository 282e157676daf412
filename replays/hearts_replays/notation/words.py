"""The smallest parts of the notation, both ways: cards, names, times and the words of a note."""

import json
import re
from datetime import datetime
from typing import Annotated

import msgspec

from hearts_engine import Card, Malformed
from hearts_replays.json_records import json_text

SUIT_OF = {
    sign: signs[0] for signs in ("Cc♣♧", "Dd♦♢", "Hh♥♡❤", "Ss♠♤") for sign in signs
}  # fmt: skip
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\ufe0e\ufe0f\x1a"
GAP = rf"[\s,;|/{INVISIBLE}]"
SYMBOL = "[♣♧♦♢♥♡❤♠♤][\ufe0e\ufe0f]?"
_RANK = "(?:10|[2-9TJQKAtjqka])"
_JOKER = "(?ai:joker|jk|bj|lj)"
# QS or QSKS; Q ♠; ♠Q, ♠KQ or ♠ K Q; SQ or SKQ.
CARDS = rf"""(?:
    (?:{_JOKER}|{_RANK}(?:[CDHScdhs]|{SYMBOL}))++
  | {_RANK}\s{SYMBOL}
  | {SYMBOL}\s*+{_RANK}++(?:\s++{_RANK}++(?!\w|{SYMBOL}))*+
  | (?:[CDHScdhs]{_RANK}++)++
)(?!\w)"""
_CARD_WORD = re.compile(rf"(?<!\w){CARDS}", re.VERBOSE)
_LETTERS = str.maketrans({**SUIT_OF, "\ufe0e": None, "\ufe0f": None})

QUOTED = r'"(?:[^"\\]|\\.)*+"'
BYLINE = rf'\[(?ai:by|at)\s++(?:{QUOTED}|[^\]"]{{1,200}})\]'
_PLAIN_NAME = re.compile(r"[^\W\d_][\w.'-]*(?: [\w.'-]+)*")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|([n{}\[\\]))")
_ESCAPED = {"\n": r"\n", "{": r"\{", "}": r"\}", "\\": r"\\"}


class Misread(Exception):
    """Text that cannot be understood, and its line."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_cards(word: str) -> list[Card]:
    """The cards in a match of `CARDS`.

    >>> read_cards("10h"), read_cards("♠KQ")
    (['TH'], ['KS', 'QS'])
    """
    text = word.translate(_LETTERS).upper().replace("10", "T").replace("JOKER", "JK")
    text = "".join(text.split())
    if text[0] not in "CDHS":
        return re.findall("..", text)
    return [rank + suit for suit, ranks in re.findall("(.)([^CDHS]+)", text) for rank in ranks]


def count_cards(text: str) -> int:
    """Roughly, and near the start only: enough to tell a title from a line of cards."""
    return sum(len(read_cards(word)) for word in _CARD_WORD.findall(text[:200]))


def is_plain(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and name.isprintable()


def write_name(name: str) -> str:
    # Braces too, since a name can stand inside a note's.
    return (
        name if is_plain(name) else json_text(name).replace("{", r"\u007b").replace("}", r"\u007d")
    )


def unquoted(text: str) -> str:
    """What is between the quotes, if the whole text is a JSON string."""
    text = text.strip()
    if re.fullmatch(QUOTED, text):
        try:
            return str(json.loads(text))
        except ValueError:
            pass
    return text


def write_time(time: datetime) -> str:
    return str(msgspec.to_builtins(time))


def read_time(text: str) -> datetime:
    try:
        time: datetime = msgspec.convert(text, Annotated[datetime, msgspec.Meta(tz=True)])
    except msgspec.ValidationError:
        raise Malformed(f"{text[:40]!r} is not a time such as 2026-03-01T19:30:00Z.") from None
    return time


def write_byline(author: str | None, at: datetime | None) -> list[str]:
    by = [] if author is None else [f"[by {write_name(author)}]"]
    return by if at is None else [*by, f"[at {write_time(at)}]"]


def read_byline(text: str) -> dict[str, object]:
    """The field in a match of `BYLINE`."""
    value = unquoted(text[3:-1])
    return {"author": value} if text[1] in "bB" else {"at": write_time(read_time(value))}


def write_words(text: str) -> str:
    """A note's text on one line, with whatever would end it or be trimmed from it escaped."""
    chars = [_ESCAPED.get(char, char) if char.isprintable() or char == "\n" else _code(char)
             for char in text]  # fmt: skip
    for end in (0, -1) if chars else ():
        if chars[end] == " ":
            chars[end] = _code(" ")
    return "\\" * text.startswith("[") + "".join(chars)


def read_note(text: str) -> dict[str, object]:
    """The fields in what stands between a note's braces."""
    fields: dict[str, object] = {}
    text = " ".join(line.strip() for line in text.strip().split("\n"))
    for _ in ("by", "at"):
        if found := re.match(BYLINE, text):
            fields |= read_byline(found[0])
            text = text[found.end() :].lstrip()
    return fields | {"text": _ESCAPE.sub(_unescaped, text)}


def _code(char: str) -> str:
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def _unescaped(found: re.Match[str]) -> str:
    if found[3]:
        return "\n" if found[3] == "n" else found[3]
    code = int(found[1] or found[2], 16)
    return chr(code) if code <= 0x10FFFF else found[0]
