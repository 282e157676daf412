"""Which cards may be played."""

from hearts_engine import Play, legal_cards
from tests.support.hands import given, legal, play, refusal

HEARTS = "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH"


def test_the_two_of_clubs_opens_even_a_hand_with_no_pass():
    hand = given("3C 4H | 4C 5H | 5C 6H | 2C 5D", number=4, pass_cycle=[1, -1, 2, 0])
    assert (hand.waiting_for, legal(hand)) == ((3,), "2C")
    assert refusal(hand, "5D") == "opening-lead"


def test_the_lowest_club_in_a_hand_opens_when_the_two_is_in_the_kitty():
    hand = given("5C 2H | 3C 4C | AC 3H", "three-kitty", left_over="2C")
    assert (hand.waiting_for, legal(hand)) == ((1,), "3C")


def test_the_lowest_club_opens_when_the_opening_card_is_in_the_kitty():
    hand = given("5C 2H | 3C 4C | AC 3H", "three-kitty", left_over="9D", opening_card="9D")
    assert (hand.waiting_for, legal(hand)) == ((1,), "3C")


def test_with_any_club_the_holder_of_the_lowest_chooses():
    hand = given("5C 2H 3D | 3C KC 4D", opening="any_club")
    assert (hand.waiting_for, legal(hand)) == ((1,), "3C KC")


def test_of_two_holders_of_the_lowest_club_the_first_from_the_dealers_left_leads():
    deal = "2C 2H | 4C 3H | 2C 4H"
    assert [given(deal, decks=2, number=n).waiting_for for n in (1, 2)] == [(0,), (2,)]


def test_with_no_club_in_any_hand_the_dealers_left_leads_any_card():
    hand = given("2D 2H | 3D 4S | 4D 3H", number=2)
    assert (hand.waiting_for, legal(hand)) == ((1,), "3D 4S")


def test_a_little_joker_ranks_below_the_two_and_opens():
    hand = given("2C 2H | BJ 3H | LJ 4H", "six-ranked-jokers")
    assert (hand.waiting_for, legal(hand)) == ((2,), "LJ")
    assert legal(play(hand, "LJ 2C")) == "BJ"


def test_a_player_who_can_follow_suit_must():
    hand = given("2C 2H 3D | 9C KC 4D", played="2C")
    assert legal(hand) == "9C KC"
    assert refusal(hand, "4D") == "follow-suit"


def test_a_card_in_someone_elses_hand_cannot_be_played():
    assert refusal(given("2C 9C | 3C 2H", played="2C"), "9C") == "not-in-hand"


def test_nothing_is_legal_out_of_turn():
    hand = given("2C 9C | 3C 2H")
    assert legal_cards(hand, 1) == ()
    assert refusal(hand, Play("3C"), seat=1) == "not-your-turn"


def test_the_queen_cannot_go_on_the_first_trick_while_there_is_a_diamond_to_throw():
    hand = given("2C 3C 4C | QS 2H 4D", played="2C")
    assert legal(hand) == "4D"
    assert refusal(hand, "QS") == refusal(hand, "2H") == "no-points-first-trick"


def test_twelve_hearts_and_the_queen_may_all_go_on_the_first_trick():
    clubs = "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC"
    assert legal(given(f"{clubs} | {HEARTS} QS", played="2C")) == f"{HEARTS} QS"


def test_points_may_go_on_the_first_trick_where_the_rules_allow():
    assert legal(given("2C 3C | QS 4D", played="2C", first_trick_points=True)) == "4D QS"


def test_a_refusal_names_the_first_rule_that_bars_the_card():
    assert refusal(given("2C 3C | QS 4C", played="2C"), "QS") == "follow-suit"


def test_a_leader_with_nothing_but_hearts_may_lead_one_and_so_breaks_them():
    hand = given("2C 3D AH | AC 2H 3H", played="2C AC")
    assert (hand.hearts_broken, legal(hand)) == (False, "2H 3H")
    assert play(hand, "2H").hearts_broken


def test_a_leader_with_only_hearts_and_the_queen_must_lead_the_queen():
    hand = given("2C 3D 4D | AC 3H QS", played="2C AC")
    assert legal(hand) == "QS"
    assert refusal(hand, "3H") == "hearts-not-broken"


def test_a_house_rule_lets_that_leader_keep_the_queen_and_lead_a_heart():
    hand = given("2C 3D 4D | AC 3H QS", played="2C AC", hearts_instead_of_queen=True)
    assert legal(hand) == "3H QS"


def test_a_heart_thrown_on_another_suit_breaks_hearts():
    assert legal(given("2C 9H 4S 5S | AC AD 3H 6S", played="2C AC, AD 9H")) == "3H 6S"


def test_the_queen_breaks_hearts_only_by_a_house_rule():
    deal, played = "2C QS 4S 5S | AC AD 3H 6S", "2C AC, AD QS"
    assert refusal(given(deal, played=played), "3H") == "hearts-not-broken"
    assert legal(given(deal, played=played, queen_breaks_hearts=True)) == "3H 6S"


def test_a_blank_joker_may_not_be_led():
    hand = given("2C 2H 3H | AC JK 5D", "six-discard-jokers", played="2C AC")
    assert refusal(hand, "JK") == "joker-not-led"


def test_a_blank_joker_is_no_excuse_not_to_follow_suit():
    assert legal(given("2C 2H | AC JK", "six-discard-jokers", played="2C")) == "AC"


def test_a_leader_with_hearts_and_a_joker_that_can_be_led_may_lead_either():
    assert legal(given("2C 3D 4D | AC JK 2H", "six-lead-jokers", played="2C AC")) == "2H JK"


def test_a_led_joker_hands_on_the_lead_with_the_rules_for_leading():
    hand = given("AC JK 2S | 2C 5D 2H | 3C 9D AS", "six-lead-jokers", played="2C 3C AC, JK")
    assert refusal(hand, "2H") == "hearts-not-broken"
    assert legal(play(hand, "5D")) == "9D"
    assert play(hand, "5D 9D").tricks[-1].winner == 2
