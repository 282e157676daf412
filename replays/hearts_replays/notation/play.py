"""Reading tricks, notes and variations, one token at a time."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hearts_engine import Card, Malformed
from hearts_engine.sentences import plural
from hearts_replays.notation.lines import Line
from hearts_replays.notation.tokens import add_note, tokens
from hearts_replays.notation.words import Misread, read_byline, read_cards
from hearts_replays.records import MOST_DEPTH, MOST_PLAYS, MOST_VARIATIONS


class Lead(NamedTuple):
    """Who the text says led a trick."""

    line: int
    trick: int
    label: str


@dataclass
class Branch:
    """The hand's plays, or a variation's."""

    opened: int
    # The play that its ( stands after, if any.
    replaces: int | None = None
    # From the start of the hand, with the line that each stands on.
    plays: list[Card] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    # The number of its own first play. A variation has none until its first trick or card.
    first: int | None = None
    leads: list[Lead] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)
    variations: list["Branch"] = field(default_factory=list)
    others: dict[str, Any] = field(default_factory=dict)

    def fields(self) -> dict[str, Any]:
        variations = [{"play": each.first, **each.fields()} for each in self.variations]
        own = self.plays[(self.first or 1) - 1 :]
        return {"plays": own, "notes": self.notes, "variations": variations, **self.others}


class PlayReader:
    def __init__(self, players: int) -> None:
        self.players = players
        self.main = Branch(0, first=1)
        self.stack = [self.main]
        self.variations = 0
        # What a note would be on, and whether a card may begin a trick.
        self.on: dict[str, Any] = {}
        self.may_lead = True

    def read(self, line: Line) -> None:
        now = self.stack[-1]
        own_plays = now.first is not None and len(now.plays) >= now.first
        trick = (len(now.plays) - 1) // self.players + 1
        self.on = {"on": "trick", "number": trick} if own_plays else {}
        self.may_lead, last = True, None
        for token in tokens(line.text):
            self._token(token, line.number, last)
            last = token.lastgroup

    def finish(self) -> Branch:
        if len(self.stack) > 1:
            raise Misread(self.stack[-1].opened, "A variation's ( is never closed.")
        return self.main

    def _token(self, token: re.Match[str], line: int, last: str | None) -> None:
        now = self.stack[-1]
        match token.lastgroup:
            case "cards" if self.on.get("on") == "discard":
                now.others["discard"] += read_cards(token[0])
            case "cards":
                for card in read_cards(token[0]):
                    self._card(card, line)
            case "trick":
                self._trick(int(token["number"]), token["leader"], line)
            case "mark" | "note":
                add_note(token, last == "mark", now.notes, **self.on)
            case "dash" if now is not self.main and now.first == len(now.plays) + 1:
                self._start(len(now.plays) + 2)
                self.may_lead = False
            case "open":
                self._open(line)
            case "close":
                self._close()
            case "byline" if now.first is None:
                now.others |= read_byline(token[0])
            case "byline":
                raise Malformed("[by ...] and [at ...] go at the start of a note or a variation.")
            case "discard" | "moon" if token.lastgroup in now.others:
                raise Malformed(f"The {token.lastgroup} is given twice.")
            case "discard":
                now.others["discard"], self.on = [], {"on": "discard"}
            case "moon":
                if token["choice"].lower() not in ("add", "subtract"):
                    raise Malformed("The moon's choice is add or subtract.")
                now.others["moon"], self.on = token["choice"].lower(), {}

    def _card(self, card: Card, line: int) -> None:
        now = self.stack[-1]
        if now.first is None:
            if now.replaces is None:
                raise Malformed("Put a variation after the card it replaces, or number its trick.")
            self._start(now.replaces)
        tricks, in_trick = divmod(len(now.plays), self.players)
        if now is self.main and not in_trick and not self.may_lead:
            began = now.lines[-self.players]
            if began != line:
                count = now.lines[-self.players :].count(began)
                raise Misread(began, self._too_few(tricks, count))
            raise Malformed(f"Trick {tricks} has more cards than the {self.players} players.")
        if len(now.plays) >= MOST_PLAYS:
            raise Malformed(f"No hand has more than {MOST_PLAYS} plays.")
        now.plays.append(card)
        now.lines.append(line)
        self.on, self.may_lead = {"on": "play", "number": len(now.plays)}, False

    def _trick(self, number: int, leader: str | None, line: int) -> None:
        now = self.stack[-1]
        if now.first is None:
            self._start((number - 1) * self.players + 1)
        tricks, in_trick = divmod(len(now.plays), self.players)
        if in_trick:
            raise Misread(now.lines[-1], self._too_few(tricks + 1, in_trick))
        if number != tricks + 1:
            hint = " Put --- between hands." if number == 1 else ""
            raise Malformed(f"Trick {number} stands where trick {tricks + 1} should.{hint}")
        if leader and leader.strip():
            now.leads.append(Lead(line, number, " ".join(leader.split())))
        self.on, self.may_lead = {"on": "trick", "number": number}, True

    def _too_few(self, trick: int, count: int) -> str:
        return f"Trick {trick} has {plural(count, 'card')}, but there are {self.players} players."

    def _start(self, play: int) -> None:
        parent, now = self.stack[-2:]
        if not 1 <= play <= len(parent.plays) + 1:
            raise Malformed("This variation starts outside the plays that stand before it.")
        now.first, now.plays, now.lines = play, parent.plays[: play - 1], parent.lines[: play - 1]

    def _open(self, line: int) -> None:
        if len(self.stack) > MOST_DEPTH:
            raise Malformed(f"Variations may lie at most {MOST_DEPTH} deep.")
        self.variations += 1
        if self.variations > MOST_VARIATIONS:
            raise Malformed(f"A hand may have at most {MOST_VARIATIONS} variations.")
        replaces = self.on["number"] if self.on.get("on") == "play" else None
        self.stack.append(Branch(line, replaces))
        self.on = {}

    def _close(self) -> None:
        if len(self.stack) == 1:
            raise Malformed("A ) closes no variation.")
        variation = self.stack.pop()
        parent = self.stack[-1]
        if variation.first is None or len(variation.plays) < variation.first:
            raise Malformed("A variation has no card.")
        if variation.first < (parent.first or 1):
            raise Misread(variation.opened, "This variation starts before the one that holds it.")
        parent.variations.append(variation)
        replaced = variation.replaces
        self.on, self.may_lead = {"on": "play", "number": replaced} if replaced else {}, False
