"""Cards are plain strings, rank then suit: "2C", "TD", "QS"."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from hearts_engine.errors import Malformed

CARD_PATTERN = "^([2-9TJQKA][CDHS]|JK|BJ|LJ)$"
# To follow whatever was given in place of one.
NOT_A_CARD = "is not a card. Write rank then suit, such as QS or TD."

Card = Annotated[str, Meta(pattern=CARD_PATTERN, max_length=2, examples=["QS"])]
Cards = tuple[Card, ...]
Suit = Literal["C", "D", "H", "S"]
Seat = int

SUITS: tuple[Suit, ...] = ("C", "D", "H", "S")
# Only a joker can stand for a 0 or a 1.
RANKS = "0123456789TJQKA"
PACK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS[2:])
JOKERS: Cards = ("JK", "LJ", "BJ")
QUEEN = "QS"
JACK = "JD"
HEARTS = frozenset(card for card in PACK if card[1] == "H")
PENALTY_CARDS = HEARTS | {QUEEN}

SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANK_NAMES = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_JOKER_NAMES = {"JK": "joker", "LJ": "little joker", "BJ": "big joker"}
_PLACE = {card: place for place, card in enumerate(PACK + JOKERS)}


def require_cards(given: Iterable[object]) -> None:
    for text in given:
        if not isinstance(text, str) or text not in _PLACE:
            raise Malformed(f"{text!r} {NOT_A_CARD}")


def is_heart(card: Card) -> bool:
    return card[1] == "H"


def is_penalty(card: Card) -> bool:
    return card[1] == "H" or card == QUEEN


def rank_of(face: str) -> int:
    """2 to 14, aces high."""
    return RANKS.index(face[0])


def in_order(cards: Iterable[Card]) -> Cards:
    """Clubs, diamonds, hearts, spades, each from low to high; then jokers."""
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def without(cards: Iterable[Card], gone: Iterable[Card]) -> Cards:
    """One copy fewer for each card that is gone. ValueError if there is none to take."""
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(left)


def card_name(card: str) -> str:
    """
    >>> card_name("QS")
    'queen of spades'
    """
    return _JOKER_NAMES.get(card) or f"{_RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"
