"""What holds under any rule set that is accepted. Each seed is one rule set and one hand."""

import random
from collections import Counter
from functools import reduce

import msgspec
import pytest
from msgspec.structs import replace

from hearts_engine import Play, Refused, Rules, deal_hand, decide, evolve, legal_cards, seat_view
from hearts_engine.events import HandEvent
from hearts_engine.legal import cards_to_choose
from hearts_engine.scoring import easy_moons
from tests.support.rule_sets import VALUES, random_move, random_rules


def play_one(seed):
    """The states of a hand, and the events between them."""
    rng = random.Random(seed)
    states, events = [deal_hand(random_rules(rng), seed, rng.randint(1, 20))], []
    while (hand := states[-1]).waiting_for:
        made = decide(hand, *random_move(hand, rng))
        states.append(reduce(evolve, made, hand))
        events += made
        assert len(states) <= len(hand.rules.deck) + hand.rules.players + 3, seed
    return states, events


@pytest.fixture(scope="module")
def games():
    return [play_one(seed) for seed in range(300)]


def test_the_sample_reaches_every_option_phase_and_event(games):
    deck = {"preset", "players", "decks", "remove", "add", "stands_for", "kitty"}
    assert deck | set(VALUES) == set(Rules.__struct_fields__)
    assert {states[0].rules.players for states, _ in games} == set(range(2, 13))
    seen = {type(event).__name__ for _, events in games for event in events}
    assert {kind.__name__ for kind in HandEvent.__args__} - seen == {"Winked"}


def test_every_hand_plays_to_its_end(games):
    for states, _ in games:
        assert states[-1].phase == "finished"
        assert len(states[-1].score) == states[0].rules.players


def test_until_then_whoever_is_waited_for_can_move(games):
    for states, _ in games:
        for hand in states[:-1]:
            for seat in hand.waiting_for if hand.phase != "choosing_moon" else ():
                assert len(legal_cards(hand, seat)) >= cards_to_choose(hand, seat) > 0


def test_a_card_is_accepted_exactly_when_it_is_listed_as_legal(games):
    def accepted(hand, seat, card):
        try:
            return bool(decide(hand, seat, Play(card)))
        except Refused:
            return False

    for states, _ in games:
        for hand in (hand for hand in states[::9] if hand.phase == "playing"):
            [seat] = hand.waiting_for
            allowed = tuple(card for card in hand.cards[seat] if accepted(hand, seat, card))
            assert allowed == legal_cards(hand, seat)


def test_no_card_is_ever_lost_or_made(games):
    for states, _ in games:
        for hand in states:
            in_transit = hand.passes if hand.phase == "passing" else ()
            kitty = hand.kitty if hand.kitty_taker is None else ()
            places = (*hand.cards, *in_transit, *hand.winnings, hand.trick.cards, hand.held, kitty)
            assert sorted(sum(places, ())) == sorted(hand.rules.deck)
        assert Counter(sum(states[-1].winnings, ())) == Counter(hand.rules.deck)


def test_the_scores_add_up_to_what_the_deck_holds(games):
    for states, _ in games:
        hand, rules = states[-1], states[-1].rules
        taken = [sum((hand.winnings[seat] for seat in side), ()) for side in rules.sides]
        if hand.shooter is not None:
            subtracted = "subtract" in (hand.moon, rules.moon)
            expected = rules.total * (-1 if subtracted else len(rules.sides) - 1)
        else:
            expected = rules.total + taken.count(()) * rules.no_trick_points
            for side, cards in zip(rules.sides, taken, strict=True):
                if side[0] in easy_moons(rules, hand.winnings):
                    expected -= rules.total // 2 + sum(map(rules.penalty, cards))
        jacks = rules.deck.count("JD") * rules.jack_points
        assert sum(hand.score[side[0]] for side in rules.sides) == expected + jacks
        assert all(hand.score[side[0]] == hand.score[side[-1]] for side in rules.sides)


def test_folding_the_stored_events_gives_the_live_state(games):
    for states, events in games:
        stored = msgspec.json.decode(msgspec.json.encode(events), type=list[HandEvent])
        assert reduce(evolve, stored, states[0]) == states[-1]


def test_a_view_is_the_same_whatever_the_cards_that_the_seat_cannot_see(games):
    def masked(cards):
        return ("AH",) * len(cards)

    for states, _ in games:
        for seat, hand in enumerate(states[:-1:5]):
            seat %= hand.rules.players
            others = {
                field: tuple(
                    cards if owner == seat else masked(cards)
                    for owner, cards in enumerate(getattr(hand, field))
                )
                for field in ("cards", "deal", "passes", "received")
            }
            if seat != hand.kitty_taker:
                others["discard"] = masked(hand.discard)
                if hand.kitty_taker is None or hand.rules.kitty_shown == "winner":
                    others["kitty"] = masked(hand.kitty)
            assert seat_view(replace(hand, **others), seat) == seat_view(hand, seat)
