"""What follows the colon of a `Key: value` line."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta

from hearts_engine import Malformed, Rules, Seat
from hearts_engine.cards import SUIT_NAMES
from hearts_engine.rules_text import read_rules
from hearts_replays.json_records import json_value
from hearts_replays.notation.words import (
    GAP,
    QUOTED,
    SUIT_OF,
    read_time,
    unquoted,
    write_time,
)

# Room for every option at its longest.
_LONGEST_RULES = 3000
_NAME = re.compile(rf"[\s,;]*+({QUOTED}(?=\s*+(?:[,;]|$))|[^,;]*+)")


def words(text: str) -> list[str]:
    return [word for word in re.split(GAP, text) if word]


def rules(text: str) -> Rules:
    text = " ".join(text.split()).strip(",;.").replace(" =", "=").replace("= ", "=")
    if len(text) > _LONGEST_RULES:
        raise Malformed(f"The rules may take at most {_LONGEST_RULES} characters.")
    preset, *options = (part.strip(" ,;") for part in re.split(r"[ ,;](?=[\w-]++=)", f" {text}"))
    return read_rules([preset.replace(" ", "-"), *options] if preset else options)


def names(text: str, players: int) -> list[str]:
    found = [unquoted(name) for name in _NAME.findall(text) if name]
    if len(found) == 1:
        found = text.split()
    if found and len(found) != players:
        found[-1:] = re.split(" (?:and|&) ", found[-1])
    if len(found) != players:
        raise Malformed(f"The rules are for {players} players, but this names {len(found)}.")
    return found


def seat(label: str, known: Sequence[str], players: int) -> Seat:
    """From `Seat 2`, or a player's name or its start."""
    label = " ".join(label.split())
    if not (found := re.fullmatch(r"seat ?([0-9]{1,9})", label.casefold())):
        seats = _called(label, known)
        if len(seats) == 1:
            return seats[0]
        if seats:
            raise Malformed(f"{label[:40]!r} names {len(seats)} players. Write Seat {seats[0]}.")
        found = re.fullmatch("([0-9]{1,9})", label)
    if not found:
        raise Malformed(f"{label[:40]!r} is not one of the players. Name them in `Players:`.")
    if int(found[1]) >= players:
        raise Malformed(f"There is no seat {found[1]}: seats count from 0 to {players - 1}.")
    return int(found[1])


def _called(label: str, known: Sequence[str]) -> list[Seat]:
    """The seats whose names match it most closely."""
    loose = _loosely(label)
    names = [(" ".join(name.split()), _loosely(name)) for name in known]
    starts = bool(loose) and not loose.isdigit()
    return (
        [at for at, (name, _) in enumerate(names) if name == label]
        or [at for at, (_, name) in enumerate(names) if name == loose]
        or [at for at, (_, name) in enumerate(names) if starts and name.startswith(loose)]
    )


def _loosely(name: str) -> str:
    """Phones and word processors change accents' encoding, and curl apostrophes."""
    plain = unicodedata.normalize("NFKC", name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(plain.casefold().split())


def number(word: str) -> int:
    plain = word.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if not re.fullmatch("[-+]?[0-9]{1,12}", plain):
        raise Malformed(f"{word[:40]!r} is not a whole number.")
    return int(plain)


def trump(text: str) -> str | None:
    word = " ".join(words(text)).lower()
    suits = SUIT_OF | {name: suit for suit, name in SUIT_NAMES.items()}
    if word not in suits and word != "none":
        raise Malformed(f"{text[:40]!r} is not a suit. Write C, D, H or S.")
    return suits.get(word)


def times(text: str) -> list[str]:
    found: list[datetime] = []
    for word in words(text):
        try:
            later = found and word.startswith("+")
            found.append(found[-1] + timedelta(seconds=number(word)) if later else read_time(word))
        except OverflowError:
            raise Malformed(f"{word} seconds later is past the end of the calendar.") from None
    return list(map(write_time, found))


def json(text: str) -> object:
    try:
        return json_value(text)
    except ValueError as error:
        raise Malformed(f"This must be JSON on one line: {str(error).partition(':')[0]}.") from None
