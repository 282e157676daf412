"""What whole decks score, and when a game ends. Seat 0 wins each `last` trick unless it says."""

import pytest

from hearts_engine import ChooseMoon, after, make_rules
from hearts_engine.scoring import game_winners
from tests.support.hands import ended, refusal

FOUR = "AC 2C 3C 4C"
SIX = "AC 4C 5C 6C 7C 8C"
HEARTS = "3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH"


def test_five_hearts_and_the_queen_are_eighteen():
    hand = ended("standard", taken="2H | 5D | * | 3H 4H 5H 6H 7H QS", last=FOUR)
    assert hand.score == (1, 0, 7, 18)


def test_sixteen_points_are_no_moon_though_the_jack_leaves_sixteen_in_all():
    hand = ended("omnibus", taken="* | 2H 3H 4H QS | 5H | 6H 7H 8H", last=FOUR)
    assert (hand.shooter, hand.score) == (None, (6 - 10, 16, 1, 3))


def test_the_moon_does_not_need_the_jack():
    assert ended("omnibus", moon="add", taken="* | | | JD", last=FOUR).score == (0, 26, 26, 16)


@pytest.mark.parametrize(
    ("choice", "score"), [("add", (0, 26, 26, 26)), ("subtract", (-26, 0, 0, 0))]
)
def test_the_shooter_chooses_to_add_the_moon_or_take_it_off(choice, score):
    hand = ended("standard", taken="*", last=FOUR)
    assert (hand.phase, hand.score) == ("choosing_moon", None)
    assert refusal(hand, ChooseMoon(choice), seat=1) == "not-your-turn"
    assert after(hand, 0, ChooseMoon(choice)).score == score


def test_with_the_moon_off_all_twenty_six_count():
    assert ended("standard", moon="off", taken="| | *", last=FOUR).score == (0, 0, 26, 0)


def test_a_player_with_no_trick_gets_the_bonus_but_not_one_with_a_clean_trick():
    hand = ended("standard", no_trick_points=-5, taken="| * | | QS", last=FOUR)
    assert hand.score == (0, 13, -5, 13)


def test_nobody_gets_the_bonus_for_no_tricks_under_a_moon():
    assert ended("windows", no_trick_points=-5, taken="*", last=FOUR).score == (0, 26, 26, 26)


def test_spot_hearts_score_their_faces_and_the_ace_fifteen():
    assert ended("spot", taken="AH | JH 2H | QS | *", last=FOUR).score == (15, 13, 25, 77)


def test_a_spot_moon_is_a_hundred_and_thirty():
    assert ended("spot", taken="| *", last=FOUR).score == (130, 0, 130, 130)


def test_partners_both_show_what_they_took_together():
    assert ended("standard", partners=True, taken="2H | * | QS", last=FOUR).score == (
        14,
        12,
        14,
        12,
    )


def test_partners_shoot_the_moon_between_them():
    hand = ended("cancel-6", partners=True, taken="QS 2H | | | *", last=SIX)
    assert hand.score == (0, 52, 52, 0, 52, 52)


@pytest.mark.parametrize(("taken", "chooser"), [("2H | | *", 2), ("QS | | *", 0)])
def test_the_partner_with_more_points_chooses_or_else_the_lower_seat(taken, chooser):
    assert ended("standard", partners=True, taken=taken, last=FOUR).waiting_for == (chooser,)


def test_one_of_every_heart_and_a_queen_is_an_easy_moon():
    hand = ended("cancel-6", easy_moon="one_queen", taken="* | | | | QS 2H", last=SIX)
    assert hand.score == (-26, 0, 0, 0, 14, 0)


def test_one_queen_is_not_enough_where_both_are_needed():
    hand = ended("cancel-6", easy_moon="both_queens", taken="* | | | | QS 2H", last=SIX)
    assert hand.score == (38, 0, 0, 0, 14, 0)


def test_both_copies_of_one_heart_elsewhere_spoil_an_easy_moon():
    hand = ended("cancel-6", easy_moon="one_queen", taken="* | 2H 2H", last=SIX)
    assert hand.score == (50, 2, 0, 0, 0, 0)


def test_a_short_decks_easy_moon_is_twenty_four():
    hand = ended("cancel-6-no-twos", easy_moon="one_queen", taken="3H | | | | | *", last=SIX)
    assert hand.score == (1, 0, 0, 0, 0, -24)


def test_two_players_can_both_make_an_easy_moon():
    hand = ended("cancel-6", easy_moon="one_queen", taken=f"* | 2H {HEARTS} QS", last=SIX)
    assert hand.score == (-26, -26, 0, 0, 0, 0)


def test_a_full_moon_is_not_an_easy_one():
    assert ended("cancel-6", easy_moon="one_queen", taken="*", last=SIX).score == (0, *[52] * 5)


def test_a_game_goes_on_below_the_target_and_ends_at_it():
    assert game_winners(make_rules(), [(99, 40, 41, 76)]) == ()
    assert game_winners(make_rules(), [(100, 40, 41, 76)]) == (1,)


def test_a_tie_for_lowest_is_shared_or_played_off_whatever_the_totals():
    tied, play_on = (104, 40, 40, 76), make_rules(tie="play_on")
    assert game_winners(make_rules(), [tied]) == (1, 2)
    assert game_winners(play_on, [tied]) == ()
    assert game_winners(play_on, [tied, (78, 40, 40, 76), (78, 53, 40, 89)]) == (2,)


def test_partners_who_share_the_lowest_score_are_no_tie():
    assert game_winners(make_rules(partners=True, tie="play_on"), [(104, 40, 104, 40)]) == (1, 3)


def test_a_fixed_number_of_hands_takes_the_place_of_the_target():
    rules, totals = make_rules(hands=2), (300, 0, 1, 2)
    assert [game_winners(rules, [totals] * hands) for hands in (1, 2)] == [(), (1,)]


def test_no_game_goes_past_hand_two_hundred():
    rules, level = make_rules(tie="play_on"), (0, 0, 5, 5)
    assert [game_winners(rules, [level] * hands) for hands in (199, 200)] == [(), (0, 1)]
