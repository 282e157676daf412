import pytest

from hearts_engine import PRESETS, Malformed, make_rules, set_hand
from hearts_engine.cards import PACK
from hearts_engine.presets import parse_rules

# Players, cards each, kitty and total.
SHAPES = {
    "standard windows omnibus pub": (4, 13, 0, 26),
    "spot spot-cut": (4, 13, 0, 130),
    "two": (2, 26, 0, 26),
    "three three-pass-four": (3, 17, 0, 26),
    "three-kitty": (3, 17, 1, 26),
    "five five-low-clubs": (5, 10, 0, 26),
    "five-kitty": (5, 10, 2, 26),
    "six six-low-clubs": (6, 8, 0, 26),
    "six-no-twos": (6, 8, 0, 25),
    "six-kitty": (6, 8, 4, 26),
    "six-ranked-jokers six-discard-jokers six-lead-jokers": (6, 9, 0, 26),
    "cancel-6": (6, 17, 0, 52),
    "cancel-6-no-twos": (6, 16, 0, 48),
    "cancel-6-short cancel-6-short-deuce": (6, 12, 0, 36),
    "cancel-7": (7, 15, 0, 52),
    "cancel-7-no-twos": (7, 14, 0, 52),
    "cancel-8": (8, 13, 0, 52),
    "cancel-9": (9, 11, 0, 52),
    "cancel-10": (10, 10, 0, 52),
    "cancel-11": (11, 9, 0, 52),
    "cancel-12": (12, 8, 0, 48),
}


def test_every_preset_deals_and_totals_as_its_game_is_described():
    made = {preset: make_rules(preset) for preset in PRESETS}
    shapes = {name: (r.players, r.cards_each, r.kitty_size, r.total) for name, r in made.items()}
    assert shapes == {name: shape for names, shape in SHAPES.items() for name in names.split()}


def test_a_presets_pass_cycle_follows_the_final_number_of_players():
    assert make_rules("standard", players=2).pass_cycle == (1, 0)
    assert make_rules("five").pass_cycle == (1, -1, 2, -2, 0)
    assert make_rules("cancel-6").pass_cycle == (-1, 1, -2, 2, -3)


def test_an_option_replaces_the_presets_value_whole():
    assert make_rules("three", remove=["2C"]).remove == ("2C",)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"players": 3}, "leave 1 over"),
        ({"kitty": "last_trick"}, "none over for a kitty"),
        ({"remove": list(PACK[:44])}, "fewer than `pass_count`"),
        ({"remove": ["2C", "2C"]}, "more often than the deck holds it"),
        ({"add": ["2C"]}, "only jokers"),
        ({"stands_for": {"JK": "2C"}}, "not a joker in this deck"),
        ({"preset": "cancel-6", "stands_for": {"JK": "2H"}}, "a club"),
        ({"players": 2, "remove": [*PACK[26:39], "QS"]}, "no penalty card"),
        ({"queen_points": 0}, "`queen_points` must be a whole number from 1"),
        ({"target": 0}, "`target` must be"),
        ({"hands": 201}, "`hands` must be"),
        ({"players": 13}, "from 2 to 12"),
        ({"players": True}, "`players` must be"),
        ({"pass_cycle": []}, "is empty"),
        ({"pass_cycle": [1, 4]}, "comes back to the passer"),
        ({"opening_card": "JK"}, "exactly once"),
        ({"preset": "five", "partners": True}, "even number"),
        ({"easy_moon": "one_queen"}, "two decks"),
        ({"preset": "cancel-6", "easy_moon": "one_queen", "moon": "off"}, "`moon` is off"),
        ({"preset": "cancel-8", "remove": ["QS"], "easy_moon": "both_queens"}, "too few queens"),
        ({"moon": "blue"}, "one of add, choice, off, subtract"),
        ({"mon": "add"}, "Did you mean 'moon'"),
        ({"preset": "omnibuss"}, "Did you mean 'omnibus'"),
        ({"preset": ["standard"]}, "no preset"),
        ([], "must be an object"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_the_reason(options, reason):
    with pytest.raises(Malformed, match=reason):
        parse_rules(options)


@pytest.mark.parametrize(
    ("first", "reason"),
    [
        (PACK[1:13], "dealt 12 cards, not 13"),
        (("AS", *PACK[1:13]), "ace of spades is dealt 2 times, and the 2 of clubs is missing"),
        (("JK", *PACK[1:13]), "joker is not in the deck"),
        (("2c", *PACK[1:13]), "'2c' is not a card"),
    ],
)
def test_a_deal_that_is_not_the_deck_is_malformed(first, reason):
    with pytest.raises(Malformed, match=reason):
        set_hand(make_rules(), [first, PACK[13:26], PACK[26:39], PACK[39:]])
