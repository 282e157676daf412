"""The tokens of a line of cards."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from hearts_engine import Card, Malformed
from hearts_replays.notation.words import BYLINE, CARDS, GAP, SYMBOL, read_cards, read_note
from hearts_replays.records import Mark

_TOKEN = re.compile(
    rf"""
    (?P<gap>{GAP}++|\.(?!\.))
  | (?P<cards>{CARDS})
  | (?P<trick>(?ai:trick)?\s?(?P<number>[0-9]{{1,3}})(?:\s?[.:)]|(?={GAP})(?!\s{SYMBOL}))
        (?:(?P<leader>[^:{{}}()]{{1,120}}):)?)
  | (?P<mark>[!?]++)
  | (?P<note>\{{(?:[^{{}}\\]|\\.)*+\}})
  | (?P<byline>{BYLINE})
  | (?P<dash>[-\N{{EN DASH}}\N{{EM DASH}}\N{{HORIZONTAL ELLIPSIS}}]++|\.++)
  | (?P<open>\() | (?P<close>\))
  | (?P<discard>(?ai:discard)\s*+:)
  | (?P<moon>(?ai:moon)\s*+:\s*+(?P<choice>\w*+))
    """,
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> Iterator[re.Match[str]]:
    place = 0
    while place < len(text):
        if not (token := _TOKEN.match(text, place)):
            if text[place] == "{":
                raise Malformed("A note's { is never closed. Inside a note, write \\{ and \\}.")
            word = text[place : place + 24].split()[0]
            raise Malformed(f"{word!r} is not a card such as QS or 10♥. A note goes in {{braces}}.")
        place = token.end()
        if token.lastgroup != "gap":
            yield token


def add_note(token: re.Match[str], marked: bool, notes: list[dict[str, Any]], **on: Any) -> None:
    """A mark, and braces straight after it (`marked`), are one note."""
    if token.lastgroup == "mark":
        if token[0] not in get_args(Mark):
            raise Malformed(f"{token[0][:9]} is not a mark. Use {' '.join(get_args(Mark))}")
        notes.append({**on, "mark": token[0]})
    elif marked:
        notes[-1] |= read_note(token[0][1:-1])
    else:
        notes.append(on | read_note(token[0][1:-1]))


def read_row(text: str, notes: list[dict[str, Any]], **on: Any) -> list[Card]:
    """The cards of a deal, a kitty or a pass. Any notes among them are added to `notes`."""
    cards: list[Card] = []
    last = None
    for token in tokens(text):
        if token.lastgroup == "cards":
            cards += read_cards(token[0])
        elif token.lastgroup in ("mark", "note"):
            add_note(token, last == "mark", notes, **on)
        elif token.lastgroup != "dash":
            raise Malformed(f"{token[0][:24].strip()!r} is not a card such as QS or 10♥.")
        last = token.lastgroup
    return cards
