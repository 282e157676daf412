"""What kind of line this is."""

import difflib
import re
from typing import NamedTuple

from hearts_replays.notation.words import CARDS, INVISIBLE, count_cards

TAGS = ("title", "date", "table", "event", "place")
# These stand above a hand's tricks, so after them they begin the next hand.
HEAD = (*TAGS, "tag", "rules", "hand", "players", "totals", "seat", "deal")
# These hold cards, and may hold notes.
CARD_LINES = ("deal", "kitty", "pass", "play")
_OTHERS = ("trump", "score", "winks", "times", "origins", "analysis", "extra")
_IN_PLAY = ("discard", "moon")
_SPELLINGS = {"names": "players", "trumps": "trump", "passes": "pass", "result": "score"}
_KEYS = (*HEAD, "kitty", "pass", *_OTHERS)

# A quoted post has ">" down its side.
_MARGIN = re.compile(rf"[\s>{INVISIBLE}]*")
_BREAK = re.compile(r"[-=*_\N{EM DASH}]{3,}")
_IGNORED = re.compile(r"#.*|```.*|\[/?(?:code|pre|quote)\b[^\]]*\]|[\s,;]*", re.IGNORECASE)
_ENTRY = re.compile(r"([A-Za-z]{1,20})\b([^:{}()]{0,120}):(.*)", re.DOTALL)
_HAND = re.compile(r"hand\s+#?(\d{1,9})[.:]?", re.IGNORECASE)
_TRICK = re.compile(r"(?:trick\s*)?\d{1,3}(?!\w)|[()]", re.IGNORECASE)
_CARDS = re.compile(CARDS, re.VERBOSE)


class Line(NamedTuple):
    number: int
    # A key; "play" for tricks, notes and variations; or "break", "blank" or "prose".
    kind: str
    # What stands between the key and its colon.
    label: str
    text: str


def classify(number: int, raw: str, among_cards: bool = False) -> Line:
    """`among_cards` says that the hand's cards have begun, so that a title is unlikely."""
    text = _MARGIN.sub("", raw, count=1).rstrip()
    if _BREAK.fullmatch(text):
        return Line(number, "break", "", "")
    if _IGNORED.fullmatch(text):
        return Line(number, "blank", "", "")
    if found := _HAND.fullmatch(text):
        return Line(number, "hand", "", found[1])
    if found := _ENTRY.match(text):
        key, label, value = found[1].lower(), " ".join(found[2].split()), found[3].strip()
        key = _SPELLINGS.get(key, key)
        if key in _IN_PLAY and not label:
            return Line(number, "play", "", text)
        labelled = key == "tag" or (key in ("deal", "pass") and (among_cards or count_cards(value)))
        if key in _KEYS and (labelled or not label):
            return Line(number, key, label, value)
    return Line(number, "play" if _is_play(text, among_cards) else "prose", "", text)


def _is_play(text: str, among_cards: bool) -> bool:
    if text.startswith(("{", "!", "?")):
        return True
    if _TRICK.match(text) and (among_cards or count_cards(text)):
        return True
    return bool(_CARDS.match(text)) and (among_cards or count_cards(text) > 1)


def why_not_a_title(line: Line) -> str | None:
    """Why a line of prose looks like a slip in the hand, if it does."""
    entry = _ENTRY.match(line.text)
    word = entry[1] if entry else line.text[:20].split()[0]
    if (
        word.lower() in ("rules", "players", "trump", "kitty", "moon")
        and len(line.text.split()) < 3
    ):
        return f"Write a colon after the key: `{word.capitalize()}: ...`."
    if entry and not entry[2].strip():
        for key in difflib.get_close_matches(word.lower(), (*_KEYS, *_IN_PLAY), n=1, cutoff=0.8):
            return f"There is no key {word!r}. Did you mean {key.capitalize()!r}?"
    if count_cards(line.text) > 2:
        return "Start a line of cards with `Deal NAME:`, `Pass NAME:` or a trick's number, as `1.`"
    return None
