"""Sampling worlds: ways that the hidden cards could lie.

A world gives each hidden card a holder. A Metropolis chain moves cards between holders, never to
one that cannot have them, and favours worlds in which the plays so far make sense.
"""

from hearts_engine.bots.kernel.compiler import entry, inlined, inner
from hearts_engine.bots.kernel.layout import KITTY, Array, Record
from hearts_engine.bots.kernel.machine import count
from hearts_engine.bots.kernel.play import give, legal, remove
from hearts_engine.bots.kernel.policy import all_odds, below, chance, favourite, odds
from hearts_engine.bots.kernel.tricks import lay

# The worlds from one chain. Those of different chains are independent.
CHAIN = 32
# Real players are not the policy: they follow it loosely, and sometimes not at all.
_SHARPNESS = 0.4
_WHIM = 0.15
_MOST_REPAIRS = 1_000_000


@entry
def retrace(rules: Record, history: Array, plays: Array) -> None:
    """From the first table in the history, fill in the public table after each play."""
    for place in range(len(plays)):
        history[place + 1] = history[place]
        lay(rules, history[place + 1], plays[place])


@inner
def _likelihood(
    rules: Record, policy: Record, history: Array, clues: Array, table: Record, seat: int
) -> float:
    """The chance of the seat's plays so far, if it now holds what the table says."""
    hand, product = table.hands[seat], 1.0
    for place in range(len(clues) - 1, -1, -1):
        if clues[place, 0] != seat:
            continue
        then, card = history[place], clues[place, 1]
        hand |= 1 << card
        cards = legal(rules, then, hand) | 1 << card
        if cards & (cards - 1):
            best = favourite(rules, policy, then, hand, cards)
            share = odds(then, card, best, _SHARPNESS) / all_odds(then, cards, best, _SHARPNESS)
            product *= (1 - _WHIM) * share + _WHIM / count(cards)
    return product


@inner
def _swap(table: Record, cards: Array, holders: Array, one: int, other: int) -> None:
    here, there = holders[one], holders[other]
    remove(table, here, cards[one])
    remove(table, there, cards[other])
    give(table, there, cards[one])
    give(table, here, cards[other])
    holders[one], holders[other] = there, here


@inlined
def _fits(places: Array, holders: Array, card: int, in_place_of: int) -> int:
    return int(places[card] >> holders[in_place_of] & 1)


@inner
def _shuffle(table: Record, cards: Array, places: Array, holders: Array) -> None:
    """Deal at random. Then each misplaced card takes a place that fits, and ousts another."""
    hidden = len(cards)
    for card in range(hidden):
        _swap(table, cards, holders, card, card + below(table, hidden - card))
    for first in range(hidden):
        card = first
        for _ in range(_MOST_REPAIRS):
            if _fits(places, holders, card, card):
                break
            other = below(table, hidden)
            if _fits(places, holders, card, other):
                _swap(table, cards, holders, card, other)
                card = other


@entry
def sample(
    rules: Record,
    policy: Record,
    history: Array,
    clues: Array,
    table: Record,
    hidden: tuple[Array, Array, Array],
    likelihoods: Array,
    worlds: Array,
) -> None:
    """Fill each row of `worlds` with a holder for each card. The table is used up.

    `hidden` is the cards, most telling first; the set of places where each may be; and any holders
    in the right numbers. `clues` has a seat and a card for each play that is to be read.
    """
    cards, places, holders = hidden
    size = len(cards)
    for card in range(size):
        give(table, holders[card], cards[card])
    for world in range(len(worlds)):
        # With nothing to read, a step is so cheap that each world can be quite new.
        steps = 3 + size // 4 if len(clues) else 2 * size
        if world % CHAIN == 0:
            _shuffle(table, cards, places, holders)
            for seat in range(KITTY + 1):
                likelihoods[seat] = _likelihood(rules, policy, history, clues, table, seat)
            steps = 8 * size
        for _ in range(steps if size else 0):
            one, two = below(table, below(table, size) + 1), below(table, size)
            # Three seats that each lack a suit can only pass cards round in a ring.
            three = two if below(table, 4) else below(table, size)
            a, b, c = holders[one], holders[two], holders[three]
            ring = b != c
            three = three if ring else two
            fits = _fits(places, holders, one, two) & _fits(places, holders, three, one)
            if a in (b, c) or not (fits and _fits(places, holders, two, three)):
                continue
            _swap(table, cards, holders, one, three)
            _swap(table, cards, holders, one, two if ring else one)
            for_a = _likelihood(rules, policy, history, clues, table, a)
            for_b = _likelihood(rules, policy, history, clues, table, b)
            for_c = _likelihood(rules, policy, history, clues, table, c) if ring else for_b
            gain = for_a / likelihoods[a] * (for_b / likelihoods[b])
            if chance(table) < (gain * (for_c / likelihoods[c]) if ring else gain):
                likelihoods[a], likelihoods[b], likelihoods[c] = for_a, for_b, for_c
            else:
                _swap(table, cards, holders, one, two if ring else one)
                _swap(table, cards, holders, one, three)
        for card in range(size):
            worlds[world, card] = holders[card]
