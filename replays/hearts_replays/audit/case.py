"""One hand's events as an audit sees them, wherever they came from."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, TypeVar

from hearts_engine import Hand, Rules, Seat
from hearts_engine.events import CardPlayed, HandEvent, TrickHeld, TrickWon
from hearts_engine.table.events import Origin
from hearts_replays.verify.steps import Known

E = TypeVar("E", bound=HandEvent)


class Fact(NamedTuple):
    event: HandEvent
    before: Hand
    seq: int | None = None
    origin: Origin | None = None
    at: datetime | None = None

    @property
    def trick(self) -> int:
        """The trick that it is part of, or comes after."""
        within = isinstance(self.event, CardPlayed | TrickWon | TrickHeld)
        return len(self.before.tricks) + within

    @property
    def play(self) -> int:
        return len(self.before.plays) + isinstance(self.event, CardPlayed)


class Case(NamedTuple):
    rules: Rules
    hand: int
    names: tuple[str, ...]
    facts: list[Fact]
    known: Known = None

    def shows(self, seat: Seat) -> bool:
        return self.known is None or seat in self.known

    def each(self, kind: type[E], trick: int | None = None) -> Iterator[tuple[E, Fact]]:
        for fact in self.facts:
            if isinstance(fact.event, kind) and trick in (None, fact.trick):
                yield fact.event, fact


def cited(*facts: Fact) -> tuple[int, ...]:
    return tuple(sorted({fact.seq for fact in facts if fact.seq}))
