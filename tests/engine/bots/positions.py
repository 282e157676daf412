"""Positions for bots to decide, and whole hands for them to play."""

import random
from collections.abc import Callable, Iterator

from hearts_engine import Hand, Move, Play, View, after, make_rules, seat_view, set_hand
from hearts_engine.cards import without


def position(holds: str, played: str, seed: int = 0, **options: object) -> Hand:
    """An unpassed hand where seat 0 leads `played`, and the next seat holds at least `holds`.

    Of any suit named in `holds`, that seat has no other card.
    """
    rules = make_rules(
        **{"pass_cycle": [0], "opening": "left_of_dealer", "first_trick_points": True, **options}
    )
    own, cards = holds.split(), played.split()
    rest = list(without(rules.deck, own + cards))
    random.Random(seed).shuffle(rest)
    suits = {card[1] for card in own}
    own += [card for card in rest if card[1] not in suits][: rules.cards_each - len(own)]
    rest = list(without(rest, own[len(holds.split()) :]))
    deal = [own if seat == len(cards) else cards[seat : seat + 1] for seat in range(rules.players)]
    for hand in deal:
        hand += [rest.pop() for _ in range(rules.cards_each - len(hand))]
    state = set_hand(rules, deal, rest)
    for seat, card in enumerate(cards):
        state = after(state, seat, Play(card))
    return state


def on_turn(hand: Hand, scores: tuple[int, ...] | None = None) -> View:
    return seat_view(hand, hand.waiting_for[0], scores)


def played_out(hand: Hand, bot: Callable[[View], Move]) -> Iterator[Hand]:
    """Every state from this one to the hand's end."""
    yield hand
    while hand.waiting_for:
        hand = after(hand, hand.waiting_for[0], bot(on_turn(hand)))
        yield hand
