"""The kernel's two records: the rules of one hand, and the table as that hand is played.

A card is a number, and a set of cards is the bits of an integer. Within a suit, a higher number
is a higher card. A set says only whether a card is there, so `copies` counts twins beside it.
"""

from typing import Any, TypeAlias

import numpy as np

# One element of a NumPy structured array. Compiled code reads its fields as attributes.
Record: TypeAlias = Any
Array: TypeAlias = np.ndarray[Any, Any]

CLUBS, DIAMONDS, HEARTS, SPADES, NO_SUIT = range(5)
# Where each suit starts. Clubs leave room for the three jokers; blank ones come last.
STARTS = (0, 16, 29, 42, 55, 58)
CARDS = 64
JACK, QUEEN = STARTS[DIAMONDS] + 9, STARTS[SPADES] + 10
ALL_CLUBS, ALL_DIAMONDS, ALL_HEARTS, ALL_SPADES, BLANKS = (
    (1 << STARTS[suit + 1]) - (1 << STARTS[suit]) for suit in range(5)
)
PENALTIES = ALL_HEARTS | 1 << QUEEN
EVERYTHING = (1 << STARTS[-1]) - 1

SEATS = 12
# The kitty, and later the discard, is held like a thirteenth hand.
KITTY = SEATS
NOBODY = -1
PASSING, DISCARDING, PLAYING, FINISHED = range(4)


def _record(numbers: str, **arrays: tuple[str, Any]) -> np.dtype[np.void]:
    fields: list[Any] = [(name, "i8") for name in numbers.split()]
    return np.dtype(fields + [(name, *kind) for name, kind in arrays.items()], align=True)


RULEBOOK = _record(
    """
    players sides cards_each left_of_dealer pass_count pass_offset trump total
    opening_card opens_freely opens_any_club
    barred_first barred_leads breakers spare_leads cancels
    kitty_size kitty_claims exchanges kept_from_kitty
    has_moon subtracts easy_hearts easy_queens jack_points no_trick_points scoring
    """,
    side=("i1", SEATS),
    # By suit.
    suit_cards=("i8", 5),
    # By card. A face is the lowest card that it ties with in a trick.
    suit=("i1", CARDS),
    face=("i1", CARDS),
    rank=("i1", CARDS),
    penalty=("i4", CARDS),
    # By suit led, then card: 0 if it cannot win.
    power=("i1", (5, CARDS)),
    # A number of unseen cards, as it would feel with three opponents.
    crowd=("i1", CARDS),
)

TABLE = _record(
    """
    phase seat due tricks opening broken luck shooting
    leader size led best winner faces cancelled
    pot pot_twice pot_penalty
    unplayed twice takers taken kitty_taker kept
    """,
    # By seat, then the kitty.
    hands=("i8", SEATS + 1),
    copies=("i1", (SEATS + 1, CARDS)),
    passes=("i1", (SEATS, 4)),
    trick=("i1", SEATS),
    # By card, the copies not yet played. `unplayed` and `twice` are those with one, and with two.
    left=("i1", CARDS),
    # By suit, the seats that have shown that they lack it.
    voids=("i2", 5),
    # By side.
    won=("i8", SEATS),
    won_twice=("i8", SEATS),
    penalty=("i4", SEATS),
    # Working space for the policy: by card, how much it likes it.
    liking=("i4", CARDS),
)
