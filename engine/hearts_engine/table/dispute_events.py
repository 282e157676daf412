"""What happens in a dispute. People's words are never here: they must be erasable."""

from typing import Literal

from hearts_engine.cards import Seat
from hearts_engine.events import Event

# "none" lets the result stand.
RemedyKind = Literal["adjust", "void", "none"]


class ArbiterNamed(Event, frozen=True):
    """A person's choice before play. Naming the one who is already named agrees to them."""

    PUBLIC = ("player", "arbiter")

    player: str
    arbiter: str | None


class DisputeOpened(Event, frozen=True):
    PUBLIC = ("dispute", "player", "hand", "trick", "deal_seq")

    # Disputes count from 1 at each table.
    dispute: int
    player: str
    hand: int
    trick: int
    # The `seq` of the deal, since a voided hand's number is used again.
    deal_seq: int


class RemedyProposed(Event, frozen=True):
    PUBLIC = ("dispute", "player", "remedy", "points")

    dispute: int
    player: str
    remedy: RemedyKind
    points: tuple[int, ...] = ()


class RemedyAnswered(Event, frozen=True):
    PUBLIC = ("dispute", "player", "agrees")

    dispute: int
    player: str
    agrees: bool


class ArbiterRuled(Event, frozen=True):
    PUBLIC = ("dispute", "player", "remedy", "points")

    dispute: int
    player: str
    remedy: RemedyKind
    points: tuple[int, ...] = ()


class DisputeWithdrawn(Event, frozen=True):
    PUBLIC = ("dispute", "player")

    dispute: int
    player: str


class DisputeDismissed(Event, frozen=True):
    PUBLIC = ("dispute",)

    dispute: int


class ScoreAdjusted(Event, frozen=True):
    PUBLIC = ("dispute", "hand", "points")

    dispute: int
    hand: int
    # By seat, added to the totals.
    points: tuple[int, ...]


class HandVoided(Event, frozen=True):
    """The hand counts for nothing, and nor does one that was dealt after it."""

    PUBLIC = ("dispute", "hand")

    dispute: int
    hand: int


class WinnersChanged(Event, frozen=True):
    """An adjustment after the game's end left another side lowest."""

    PUBLIC = ("winners", "totals")

    winners: tuple[Seat, ...]
    totals: tuple[int, ...]


DisputeEvent = (
    ArbiterNamed
    | DisputeOpened
    | RemedyProposed
    | RemedyAnswered
    | ArbiterRuled
    | DisputeWithdrawn
    | DisputeDismissed
    | ScoreAdjusted
    | HandVoided
    | WinnersChanged
)
