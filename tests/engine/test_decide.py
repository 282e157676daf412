"""Given a hand, when a seat moves, then exactly these events."""

import pytest

from hearts_engine import (
    ChooseMoon,
    Discard,
    Malformed,
    Pass,
    Play,
    Wink,
    after,
    deal_hand,
    decide,
    make_rules,
)
from hearts_engine import events as e
from tests.support.hands import ANY_LEAD, given, refusal

THREE = "2C AC 2H | 3C KC 3H | 4C QC QS"


def test_a_pass_is_all_that_happens_until_the_last_one():
    hand = given(THREE, pass_cycle=[1], pass_count=2)
    assert decide(hand, 2, Pass(("QS", "4C"))) == [e.CardsPassed(2, ("4C", "QS"))]


def test_the_last_pass_exchanges_them_all_and_gives_the_lead_to_the_new_holder():
    hand = after(after(given(THREE, pass_cycle=[1]), 2, Pass(("QS",))), 0, Pass(("2C",)))
    assert hand.received == ((), (), ())
    assert decide(hand, 1, Pass(("3H",))) == [
        e.CardsPassed(1, ("3H",)),
        e.PassesExchanged((("QS",), ("2C",), ("3H",))),
        e.LeadGiven(1),
    ]


@pytest.mark.parametrize(
    ("cards", "rule"),
    [("AC AC AC", "not-in-hand"), ("AC 2H", "pass-size"), ("AC 2H QS", "not-in-hand")],
)
def test_a_bad_pass_is_refused_by_its_rule(cards, rule):
    assert refusal(given(THREE, pass_cycle=[1], pass_count=3), Pass(tuple(cards.split()))) == rule


def test_a_seat_passes_once_and_cannot_play_until_all_have():
    hand = after(given(THREE, pass_cycle=[1]), 0, Pass(("AC",)))
    assert refusal(hand, Pass(("2H",)), seat=0) == "already-passed"
    assert refusal(hand, Play("2C"), seat=0) == "not-your-turn"


def test_over_five_hands_seat_zero_passes_left_right_across_not_at_all_and_left():
    receivers = []
    for number in range(1, 6):
        hand = deal_hand(make_rules(), seed=1, number=number)
        for seat in hand.waiting_for if hand.phase == "passing" else ():
            hand = after(hand, seat, Pass(hand.cards[seat][:3]))
        receivers.append(hand.received.index(hand.passes[0]) if hand.passes[0] else None)
    assert receivers == [1, 3, 2, None, 1]


def test_a_card_in_the_middle_of_a_trick_is_one_event():
    assert decide(given(THREE, played="2C"), 1, Play("KC")) == [e.CardPlayed(1, "KC")]


def test_the_last_card_of_a_trick_decides_it():
    assert decide(given(THREE, played="2C KC"), 2, Play("4C")) == [
        e.CardPlayed(2, "4C"),
        e.TrickWon(1, points=0),
    ]


def test_the_last_card_of_a_hand_scores_it():
    hand = given(
        "2C 2H | AC QS | 3C 3H",
        kitty="last_trick",
        left_over="4D",
        moon="off",
        played="2C AC 3C, QS 3H",
    )
    assert decide(hand, 0, Play("2H")) == [
        e.CardPlayed(0, "2H"),
        e.TrickWon(1, points=15),
        e.KittyTaken(1, ("4D",)),
        e.HandScored(1, (0, 15, 0)),
    ]


def test_an_unwon_last_trick_is_held_and_then_taken():
    hand = given("5H | 5H", decks=2, moon="add", played="5H", **ANY_LEAD)
    assert decide(hand, 1, Play("5H")) == [
        e.CardPlayed(1, "5H"),
        e.TrickHeld(cancelled=(0, 1)),
        e.RestTaken(0, "unwon", ("5H", "5H")),
        e.MoonShot(0),
        e.HandScored(1, (0, 2)),
    ]


def test_a_moon_waits_for_its_choice():
    hand = given("2C | QS", played="2C")
    assert decide(hand, 1, Play("QS")) == [e.CardPlayed(1, "QS"), e.TrickWon(0, 13), e.MoonShot(0)]
    assert decide(after(hand, 1, Play("QS")), 0, ChooseMoon("subtract")) == [
        e.MoonChosen(0, "subtract"),
        e.HandScored(1, (-13, 0)),
    ]


def test_a_discard_that_leaves_only_a_joker_to_lead_ends_the_hand():
    hand = given("2C 2H | AC JK", kitty="exchange", left_over="4D", moon="off", played="2C")
    assert decide(hand, 1, Play("AC"))[2:] == [e.KittyTaken(1, ("4D",), exchange=True)]
    assert decide(after(hand, 1, Play("AC")), 1, Discard(("4D",))) == [
        e.CardsDiscarded(1, ("4D",)),
        e.RestTaken(1, "jokers", ("2H", "JK")),
        e.HandScored(1, (0, 1)),
    ]


def test_a_partner_may_wink_once_a_hand_in_or_out_of_turn():
    hand = given("2C | 3C | 4C | 2H", partners=True)
    assert decide(hand, 2, Wink()) == [e.Winked(2)]
    assert refusal(after(hand, 2, Wink()), Wink(), seat=2) == "already-winked"


def test_nobody_winks_without_a_partner_or_before_play():
    assert refusal(given(THREE), Wink()) == "no-partner"
    passing = given("2C | 3C | 4C | 2H", partners=True, pass_cycle=[1])
    assert refusal(passing, Wink()) == "not-your-turn"


@pytest.mark.parametrize(("seat", "card"), [(3, "2C"), (-1, "2C"), (0, "1Z")])
def test_a_seat_or_a_card_that_does_not_exist_is_malformed(seat, card):
    with pytest.raises(Malformed):
        decide(given(THREE), seat, Play(card))


def test_a_won_trick_counts_the_points_of_those_held_before_it():
    hand = given("5H 2D 3D | 5H AD 4D", decks=2, played="5H 5H, 2D", **ANY_LEAD)
    assert decide(hand, 1, Play("AD")) == [e.CardPlayed(1, "AD"), e.TrickWon(1, points=2)]


def test_a_leader_left_with_a_joker_takes_a_held_trick_too():
    hand = given("5H JK | 5H 2D", decks=2, moon="off", played="5H", **ANY_LEAD)
    assert decide(hand, 1, Play("5H"))[2:] == [
        e.RestTaken(0, "jokers", ("5H", "5H", "JK", "2D")),
        e.HandScored(1, (2, 0)),
    ]


def test_a_kitty_won_with_the_last_trick_is_not_exchanged():
    hand = given("2C | AC", kitty="exchange", left_over="QS", moon="off", played="2C")
    assert decide(hand, 1, Play("AC"))[2:] == [e.KittyTaken(1, ("QS",)), e.HandScored(1, (0, 13))]
