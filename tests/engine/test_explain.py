import random

import msgspec
import pytest

from hearts_engine import PRESETS, Malformed, Rules, make_rules
from hearts_engine.explain import OPTIONS, explain, presets_for
from hearts_engine.presets import overrides
from hearts_engine.rules_text import read_rules, write_option
from tests.support.rule_sets import KITTIES, VALUES, random_rules

# A game in which every option has something to act on.
RICH = {"preset": "cancel-6", "remove": [], "add": ["JK", "BJ"], "kitty": "exchange"}


def words(preset="standard", **options):
    sections = explain(make_rules(preset, **options)).sections
    return " ".join(sentence for section in sections for sentence in section.sentences)


@pytest.mark.parametrize(("option", "values"), [*VALUES.items(), ("kitty", KITTIES)])
def test_every_value_of_an_option_reads_differently(option, values):
    values = (None, "JK", "BJ") if option == "opening_card" else values
    assert len({words(**RICH | {option: value}) for value in values}) == len(values)


@pytest.mark.parametrize(
    ("preset", "sentence"),
    [
        ("standard", "Hand by hand: to the left, to the right, across, no pass; then round again."),
        ("spot", "The penalty cards come to 130 points a hand."),
        ("three", "3 players use one deck, without the 2 of diamonds."),
        ("cancel-6", "without both 2s of clubs and one 3 of clubs."),
        ("six-ranked-jokers", "1 big joker is added, as a club just below the 2."),
        ("six-ranked-jokers", "1 little joker is added, as the lowest club."),
        ("cancel-6", "1 joker is added, as the 3 of clubs."),
        ("six-lead-jokers", "2 blank jokers are added."),
        ("six-lead-jokers", "unless you hold only hearts and blank jokers."),
        ("five-kitty", "A kitty of 2 cards is left over. It goes to the winner of the last trick."),
    ],
)
def test_the_sentences_come_from_the_data(preset, sentence):
    assert sentence in words(preset)


def test_a_rule_that_cannot_arise_is_not_mentioned():
    assert not any(word in words() for word in ("kitty", "joker", "cancel", "trump", "partner"))


def test_partners_are_warned_that_a_wink_can_be_spotted():
    assert "The others may spot it" in words(partners=True)


def test_a_games_length_is_no_house_rule_in_its_title():
    assert explain(make_rules(hands=4)).title == "Standard Hearts"
    assert explain(make_rules(hands=4, pass_count=2)).title == "Standard Hearts, with house rules"


def test_no_two_presets_share_a_title_or_a_summary():
    explained = [explain(make_rules(preset)) for preset in PRESETS]
    assert len({each.title for each in explained}) == len(PRESETS)
    assert len({(each.rules.players, each.summary) for each in explained}) == len(PRESETS)


def test_every_size_of_table_has_a_usual_preset():
    usual = [presets_for(players)[0] for players in range(2, 13)]
    assert usual == [
        "two",
        "three",
        "standard",
        "five",
        "six",
        *(f"cancel-{n}" for n in range(7, 13)),
    ]


def test_only_the_largest_presets_come_with_a_warning():
    warned = {preset for preset in PRESETS if explain(make_rules(preset)).warnings}
    assert warned == {"cancel-11", "cancel-12"}


def test_an_easy_moon_with_the_shortest_deck_is_allowed_with_a_warning():
    assert "too easy" in explain(make_rules("cancel-6-short", easy_moon="one_queen")).warnings[0]
    assert not explain(make_rules("cancel-6-no-twos", easy_moon="one_queen")).warnings


def test_every_option_and_every_value_is_described():
    fields = {field.name: field for field in msgspec.inspect.type_info(Rules).fields}
    assert set(OPTIONS) == set(fields) - {"preset"}
    for name, option in OPTIONS.items():
        values = {v for v in getattr(fields[name].type, "values", ()) if isinstance(v, str)}
        assert set(option.values) == values


def test_any_rule_set_is_explained_and_survives_being_typed():
    for seed in range(200):
        rules = random_rules(random.Random(seed))
        assert all(section.sentences for section in explain(rules).sections)
        typed = [write_option(*option) for option in overrides(rules).items()]
        assert read_rules([rules.preset, *typed]) == rules


def test_options_are_read_as_people_type_them():
    typed = ["Three", "Remove=10d", "pass-cycle=[1, -1]", "MOON=Add", "first_trick_points=yes"]
    meant = {"remove": ["TD"], "pass_cycle": [1, -1], "moon": "add", "first_trick_points": True}
    assert read_rules(typed) == make_rules("three", **meant)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("standard moon", "NAME=VALUE"),
        ("moon=add moon=off", "given twice"),
        ("target=lots", "whole number"),
        ("partners=maybe", "true or false"),
        ("stands_for=JK", "a face for each joker"),
    ],
)
def test_a_mistyped_option_is_named(typed, reason):
    with pytest.raises(Malformed, match=reason):
        read_rules(typed.split())
