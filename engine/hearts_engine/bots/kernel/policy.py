"""How a simulated player chooses: a network of one hidden layer, in whole numbers."""

from functools import cache
from importlib.resources import files

import numpy as np

from hearts_engine.bots.kernel.compiler import inlined, inner
from hearts_engine.bots.kernel.features import (
    BIAS,
    OUTPUT,
    ROLES,
    ROWS,
    of_card,
    of_suit,
    role,
    situation,
)
from hearts_engine.bots.kernel.layout import Array, Record
from hearts_engine.bots.kernel.machine import LANES, add_rows, lowest, positive_dot, row_at

POLICY = np.dtype([("weights", "i2", (ROLES, ROWS, LANES))])
# A weight of 1.0 is stored as this.
SCALE = 64
_CACHE_LINE = 64


def aligned(kind: np.dtype[np.void]) -> Record:
    """A record of zeros that starts on a cache line, where its rows load in half the time."""
    space = np.zeros(kind.itemsize + _CACHE_LINE, np.uint8)
    return space[-space.ctypes.data % _CACHE_LINE :][: kind.itemsize].view(kind)[0]


def policy_of(weights: Array) -> Record:
    policy = aligned(POLICY)
    policy["weights"] = weights
    return policy


@cache
def trained_policy() -> Record:
    """The weights that benchmarks/bots_train.py wrote."""
    with (files(__package__) / "policy.npz").open("rb") as file:
        return policy_of(np.load(file)["weights"])


@inner
def favourite(rules: Record, policy: Record, table: Record, hand: int, cards: int) -> int:
    """The best liked of these cards from this hand. Leaves each one's `liking` on the table."""
    first = role(rules, table, hand) * ROWS
    output = row_at(policy, first + OUTPUT)
    common = add_rows(row_at(policy, first + BIAS), policy, first, situation(rules, table, hand))
    best = -1 << 62
    while cards:
        suit = int(rules.suit[lowest(cards)])
        shared = add_rows(common, policy, first, of_suit(rules, table, hand, suit))
        while cards & rules.suit_cards[suit]:
            card = lowest(cards)
            cards &= cards - 1
            hidden = add_rows(shared, policy, first, of_card(rules, table, hand, card))
            liking = table.liking[card] = positive_dot(hidden, output)
            best = max(best, liking << 6 | card)
    return best & 63


@inlined
def odds(table: Record, card: int, best: int, sharpness: float) -> float:
    """How likely the card is beside the favourite: about exp(sharpness * the gap in liking)."""
    gap = (table.liking[card] - table.liking[best]) / SCALE**2
    root = max(1 + sharpness * gap / 32, 0.0)
    for _ in range(5):
        root *= root
    return float(root)


@inlined
def all_odds(table: Record, cards: int, best: int, sharpness: float) -> float:
    total = 0.0
    while cards:
        total += odds(table, lowest(cards), best, sharpness)
        cards &= cards - 1
    return total


@inner
def draw(table: Record, cards: int, best: int, sharpness: float) -> int:
    """One of the cards at random, by its odds."""
    left = chance(table) * all_odds(table, cards, best, sharpness)
    while cards:
        left -= odds(table, lowest(cards), best, sharpness)
        if left < 0:
            return int(lowest(cards))
        cards &= cards - 1
    return best


@inlined
def below(table: Record, limit: int) -> int:
    """A random number, from the top bits of Knuth's 64-bit linear congruential generator."""
    table.luck = table.luck * 6364136223846793005 + 1442695040888963407
    return int((table.luck >> 33 & 0x7FFFFFFF) * limit >> 31)


@inlined
def chance(table: Record) -> float:
    return below(table, 1 << 31) / (1 << 31)
