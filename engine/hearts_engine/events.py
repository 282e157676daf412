"""What happens in a hand. These are stored forever: add to them, but never change one."""

from typing import ClassVar, Literal

from msgspec import Struct

from hearts_engine.cards import Card, Cards, Seat, Suit
from hearts_engine.moves import MoonChoice


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    """A field that none of the three lists names is hidden from all until the hand is over."""

    VERSION: ClassVar[int] = 1
    PUBLIC: ClassVar[tuple[str, ...]] = ()
    # Known to the event's own `seat`.
    OWN: ClassVar[tuple[str, ...]] = ()
    # One entry a seat, each known to that seat.
    BY_SEAT: ClassVar[tuple[str, ...]] = ()


class HandDealt(Event, frozen=True):
    PUBLIC = ("hand", "deal", "source", "trump")
    BY_SEAT = ("cards",)

    hand: int
    # Counts deals, so it would not repeat if a hand were dealt again.
    deal: int
    source: Literal["shuffle", "given"]
    cards: tuple[Cards, ...]
    kitty: Cards = ()
    trump: Suit | None = None
    seed: str | None = None


class CardsPassed(Event, frozen=True):
    PUBLIC = ("seat",)
    OWN = ("cards",)

    seat: Seat
    cards: Cards


class PassesExchanged(Event, frozen=True):
    BY_SEAT = ("received",)

    received: tuple[Cards, ...]


class LeadGiven(Event, frozen=True):
    PUBLIC = ("seat",)

    seat: Seat


class CardPlayed(Event, frozen=True):
    PUBLIC = ("seat", "card")
    OWN = ("why",)

    seat: Seat
    card: Card
    # Why it was played for the seat, at its own wish. "forced" would betray a singleton.
    why: Literal["premove", "forced"] | None = None


class TrickWon(Event, frozen=True):
    PUBLIC = ("seat", "points", "cancelled")

    seat: Seat
    # With those of any tricks that were held.
    points: int
    cancelled: tuple[Seat, ...] = ()


class TrickHeld(Event, frozen=True):
    """No card could win, so the trick stays on the table."""

    PUBLIC = ("cancelled",)

    cancelled: tuple[Seat, ...] = ()


class KittyTaken(Event, frozen=True):
    PUBLIC = ("seat", "exchange", "shown")
    OWN = ("cards",)

    seat: Seat
    cards: Cards
    exchange: bool = False
    # The cards again, where the rules show them to all.
    shown: Cards = ()


class CardsDiscarded(Event, frozen=True):
    PUBLIC = ("seat",)
    OWN = ("cards",)

    seat: Seat
    cards: Cards


class RestTaken(Event, frozen=True):
    """All that is left, on the table and in the hands, goes to one seat."""

    PUBLIC = ("seat", "reason", "cards")

    seat: Seat
    reason: Literal["unwon", "jokers"]
    cards: Cards


class MoonShot(Event, frozen=True):
    PUBLIC = ("seat",)

    seat: Seat


class MoonChosen(Event, frozen=True):
    PUBLIC = ("seat", "choice")

    seat: Seat
    choice: MoonChoice


class Winked(Event, frozen=True):
    PUBLIC = ("seat",)

    seat: Seat


class HandScored(Event, frozen=True):
    PUBLIC = ("hand", "score", "easy_moons")

    hand: int
    score: tuple[int, ...]
    easy_moons: tuple[Seat, ...] = ()


HandEvent = (
    CardsPassed
    | PassesExchanged
    | LeadGiven
    | CardPlayed
    | TrickWon
    | TrickHeld
    | KittyTaken
    | CardsDiscarded
    | RestTaken
    | MoonShot
    | MoonChosen
    | Winked
    | HandScored
)
