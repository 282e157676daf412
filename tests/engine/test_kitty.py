import pytest

from hearts_engine import Discard, after, seat_view
from tests.support.hands import given, legal, play, refusal, winners


def four_tricks(kitty, left_over="9H", **options):
    """Seat 1 wins a plain trick, seat 2 the queen, seat 3 a heart, and seat 0 the last."""
    deal = "2C QS 2H AC | KC 3D 3S 5C | 3C KD 4S 6C | 4C 4D AS 7C"
    played = "2C KC 3C 4C, 3D KD 4D QS, 4S AS 2H 3S, 7C AC 5C 6C"
    hand = given(deal, kitty=kitty, left_over=left_over, played=played, **options)
    assert winners(hand) == [1, 2, 3, 0]
    return hand


def exchange(**options):
    deal = "2C 2H 3D | AC JD 4S | 3C 3H 5D"
    return given(deal, kitty="exchange", left_over="QS", played="2C AC 3C", **options)


def test_a_first_trick_kitty_goes_with_the_first_trick():
    assert four_tricks("first_trick").score == (0, 1, 13, 1)


def test_the_queen_wins_a_first_penalty_kitty():
    assert four_tricks("first_penalty").score == (0, 0, 14, 1)


def test_the_queen_alone_does_not_win_a_first_heart_kitty():
    assert four_tricks("first_heart").score == (0, 0, 13, 2)


def test_a_last_trick_kitty_goes_with_the_last_trick():
    assert four_tricks("last_trick").score == (1, 0, 13, 1)


def test_a_queen_in_the_kitty_scores_for_its_taker():
    deal, played = "2C 2H 3H | AC AD 2S | 3C 2D AS", "2C AC 3C, AD 2D 2H, 2S AS 3H"
    assert given(deal, kitty="first_heart", left_over="QS", played=played).score == (0, 14, 1)


def test_a_kitty_that_nobody_has_claimed_goes_with_the_last_cards():
    hand = given("2C | AC", kitty="first_heart", left_over="2H", played="2C AC", moon="off")
    assert hand.score == (0, 1)


def test_the_taker_of_an_exchange_picks_it_up_and_must_discard_before_leading():
    hand = exchange()
    assert (hand.phase, legal(hand)) == ("discarding", "JD 4S QS")
    assert refusal(hand, "4S") == "not-your-turn"
    assert refusal(hand, Discard(("4S", "QS"))) == "pass-size"


def test_a_discard_scores_for_the_player_who_made_it():
    hand = play(after(exchange(moon="off"), 1, Discard(("QS",))), "JD 5D 3D, 4S 3H 2H")
    assert hand.score == (0, 15, 0)


def test_a_house_rule_keeps_the_jack_from_being_discarded():
    hand = exchange(jack_points=-10, kitty_jack=False)
    assert refusal(hand, Discard(("JD",))) == "jack-not-discarded"


def test_the_jack_may_go_when_there_are_too_few_other_cards():
    deal = "2C 3D | AC JD | 3C 5D"
    hand = given(deal, decks=2, kitty="exchange", left_over="JD 2H", kitty_jack=False)
    assert legal(play(hand, "2C AC 3C")) == "JD JD 2H"


def test_hearts_in_the_kitty_break_nothing():
    hand = given("2C 3D 4D | AC 2H 4S", kitty="first_trick", left_over="9H", played="2C AC")
    assert legal(hand) == "4S"


@pytest.mark.parametrize(("shown", "seen", "points"), [("winner", (), 0), ("all", ("QS",), 13)])
def test_others_see_a_kitty_and_its_points_only_if_it_is_shown(shown, seen, points):
    options = {"kitty": "first_trick", "kitty_shown": shown}
    hand = given("2C 3D | AC 2H", left_over="QS", played="2C AC", **options)
    assert (seat_view(hand, 1).kitty, seat_view(hand, 1).points) == (("QS",), (0, 13))
    for other in (0, None):
        assert (seat_view(hand, other).kitty, seat_view(hand, other).points) == (seen, (0, points))


def test_a_shown_kitty_never_shows_what_was_discarded_for_it():
    hands = [after(exchange(kitty_shown="all"), 1, Discard((card,))) for card in ("QS", "4S")]
    assert seat_view(hands[0], 0) == seat_view(hands[1], 0)
    assert seat_view(hands[0], 1) != seat_view(hands[1], 1)
