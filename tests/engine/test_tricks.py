"""Who wins a trick."""

import pytest

from hearts_engine import Malformed
from tests.support.hands import ANY_LEAD, given, winners

PLAIN = {"stands_for": {}, "opening_card": None, **ANY_LEAD}


def cancellation(*tricks, **options):
    """Each trick is written from seat 0, which must therefore lead them all."""
    deal = " | ".join(map(" ".join, zip(*map(str.split, tricks), strict=True)))
    return given(deal, "cancel-6", played=" ".join(tricks), **PLAIN, **options)


def test_the_highest_card_of_the_suit_led_wins_and_leads_next():
    hand = given("2C 2H | KC 3H | AS 4H | TC 5H", played="2C KC AS TC")
    assert (winners(hand), hand.waiting_for) == ([1], (1,))


def test_two_tens_cancel_and_leave_the_nine_to_win():
    hand = cancellation("9C TC 9H TC 9D 8D")
    assert (winners(hand), hand.tricks[0].cancelled) == ([0], (1, 3))


def test_in_double_deck_the_first_of_two_tens_wins():
    hand = cancellation("9C TC 9H TC 9D 8D", duplicates="first_wins")
    assert (winners(hand), hand.tricks[0].cancelled) == ([1], ())


def test_cancelled_queens_still_score_for_the_three_that_takes_them():
    hand = cancellation("3S QS QS 4D 5D 6D", moon="off")
    assert (winners(hand), hand.score) == ([0], (26, 0, 0, 0, 0, 0))


def test_when_all_cancel_the_leader_leads_again_and_the_next_winner_takes_both_tricks():
    hand = cancellation("9C TC 9C TC 9H 8D", "2S 3S AS 4S 5S 6S", moon="off")
    assert winners(hand) == [None, 2]
    assert (len(hand.taken[2]), hand.score) == (12, (0, 0, 1, 0, 0, 0))


def test_the_opening_joker_cancels_the_club_that_it_stands_for():
    deal = "JK 2H | 3C 3H | 5C 4H | 5C 5H | 4C 6H | 4C 7H"
    hand = given(deal, "cancel-6", played="JK 3C 5C 5C 4C 4C")
    assert (winners(hand), hand.waiting_for) == ([None], (0,))


def test_a_last_trick_that_nobody_wins_goes_to_the_latest_winner():
    hand = given(
        "2D 5H | AD 9S | 3D 9S", "cancel-6", played="2D AD 3D, 9S 9S 5H", **PLAIN, moon="off"
    )
    assert (winners(hand), hand.score) == ([1, None], (0, 1, 0))


def test_if_no_trick_is_ever_won_the_leader_takes_everything():
    hand = cancellation("9C 9C 2H", "4D 4D 3H", moon="off")
    assert (winners(hand), hand.score) == ([None, None], (2, 0, 0))


def test_in_the_second_hand_of_spot_a_low_club_trumps_the_ace_led():
    hand = given("2C 2H | AD 3H | KD 4H", "spot", number=2, played="AD KD 2C")
    assert (hand.trump, winners(hand)) == ("C", [0])


def test_trumps_rotate_through_the_suits_and_a_hand_with_none():
    trumps = [given("2C | 2H", "spot", number=number).trump for number in range(1, 7)]
    assert trumps == ["H", "C", "D", "S", None, "H"]


def test_cancelled_trumps_leave_the_trick_to_the_suit_led():
    assert winners(cancellation("2D 5H 5H 3D", trumps="rotate")) == [3]


def test_a_cut_trump_must_be_named():
    assert winners(given("AH | 2D", "spot-cut", trump="D", played="AH 2D")) == [1]
    with pytest.raises(Malformed, match="needs a `trump`"):
        given("AH | 2D", "spot-cut")


def test_a_leader_with_only_jokers_takes_all_that_is_left():
    hand = given(
        "2C QS 2H | AC JK JK | 3C 3H 4D", "six-discard-jokers", moon="off", played="2C AC 3C"
    )
    assert (winners(hand), hand.phase, hand.score) == ([1], "finished", (0, 15, 0))
