"""Positions for bots to decide, and whole hands for them to play."""

import random
from collections.abc import Callable, Iterator

from hearts_engine import Hand, Move, Play, View, after, make_rules, seat_view, set_hand
from hearts_engine.cards import PACK, without


def position(holds: str, played: str, seed: int = 0, **options: object) -> Hand:
    """An unpassed hand where seat 0 leads `played`, and the next seat holds at least `holds`.

    Of any suit named in `holds`, that seat has no other card.
    """
    rules = make_rules(
        **{"pass_cycle": [0], "opening": "left_of_dealer", "first_trick_points": True, **options}
    )
    own, cards = holds.split(), played.split()
    rest = list(without(rules.deck, own + cards))
    rng = random.Random(seed)
    rng.shuffle(rest)
    suits = {card[1] for card in own}
    own += [card for card in rest if card[1] not in suits][: rules.cards_each - len(own)]
    rest = list(without(rest, own[len(holds.split()) :]))
    deal = [own if seat == len(cards) else cards[seat : seat + 1] for seat in range(rules.players)]
    voids = [seat for seat, card in enumerate(cards) if card[1] != cards[0][1]]
    for seat in dict.fromkeys([*voids, *range(rules.players)]):
        fitting = [card for card in rest if seat not in voids or card[1] != cards[0][1]]
        drawn = rng.sample(fitting, rules.cards_each - len(deal[seat]))
        deal[seat] += drawn
        rest = list(without(rest, drawn))
    state = set_hand(rules, deal, rest)
    for seat, card in enumerate(cards):
        state = after(state, seat, Play(card))
    return state


def small_hand(deal: list[str], played: str, **options: object) -> Hand:
    """A hand of only these cards, which seat 0 leads."""
    hands = [cards.split() for cards in deal]
    remove = without(PACK, " ".join(deal).split())
    options = {"opening": "left_of_dealer", "pass_cycle": [0], "pass_count": 1, **options}
    hand = set_hand(make_rules(players=len(hands), remove=remove, **options), hands)
    for card in played.split():
        hand = after(hand, hand.waiting_for[0], Play(card))
    return hand


def on_turn(hand: Hand, scores: tuple[int, ...] | None = None) -> View:
    return seat_view(hand, hand.waiting_for[0], scores)


def played_out(hand: Hand, bot: Callable[[View], Move]) -> Iterator[Hand]:
    """Every state from this one to the hand's end."""
    yield hand
    while hand.waiting_for:
        hand = after(hand, hand.waiting_for[0], bot(on_turn(hand)))
        yield hand
