"""What an audit finds. Its sentences hold users' names: escape them."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from hearts_engine import Card, Seat
from hearts_engine.cards import Cards
from hearts_engine.errors import RuleId
from hearts_engine.table.events import Origin

CheckName = Literal["chain", "commitments", "deal", "rules"]


class Statement(Struct, frozen=True):
    text: str
    # The `seq` of each event behind it. A hand record has none.
    events: tuple[int, ...] = ()


class CardFinding(Struct, frozen=True, kw_only=True):
    # From 1, at the start of the hand.
    play: int
    seat: Seat
    card: Card
    at: datetime | None
    origin: Origin | None
    # These three are null for as long as the seat's cards are hidden from the asker.
    held: Cards | None
    legal: Cards | None
    allowed: bool | None
    # Those that barred any card that was held.
    rules: tuple[RuleId, ...]
    # Who played it and how; then what the rules said.
    text: str
    ruling: str
    events: tuple[int, ...]


class Foul(Struct, frozen=True, kw_only=True):
    # A pass is play 0, and a discard has the number of the play before it.
    play: int
    trick: int
    seat: Seat
    rule: RuleId
    # For a revoke, the later play that proves it.
    proof: int | None
    text: str
    events: tuple[int, ...]


class CheckFinding(Struct, frozen=True):
    check: CheckName
    # "pending" until the hand ends; "none" for a hand record, which has nothing to check.
    result: Literal["passed", "failed", "pending", "none"]
    text: str
    events: tuple[int, ...] = ()


class Findings(Struct, frozen=True, kw_only=True):
    hand: int
    trick: int
    names: tuple[str, ...]
    # Nothing is hidden from the asker any more.
    complete: bool
    # There is no foul in the hand, and no check fails.
    sound: bool
    summary: str
    # How many cards had been played when the trick ended: a replay's `play`.
    position: int
    cards: tuple[CardFinding, ...]
    winner: Seat | None
    outcome: tuple[Statement, ...]
    score: tuple[Statement, ...]
    # In any trick of the hand.
    fouls: tuple[Foul, ...]
    checks: tuple[CheckFinding, ...]
