"""Hands written as strings: "2C AH | 3C QS" is two seats with two cards each."""

from collections import Counter

import pytest

from hearts_engine import Hand, Play, Refused, Trick, after, legal_cards, make_rules, set_hand
from hearts_engine.cards import JOKERS, PACK, without

ANY_LEAD = {"opening": "left_of_dealer", "first_trick_points": True, "must_break_hearts": False}


def seats(text):
    return tuple(tuple(seat.split()) for seat in text.split("|"))


def given(deal, preset="standard", *, played="", left_over="", number=1, trump=None, **options):
    """The preset's rules with no pass, and a deck cut down to just these cards."""
    hands, kitty = seats(deal), tuple(left_over.split())
    cards = sum(hands, kitty)
    pack = Counter(PACK * options.get("decks", make_rules(preset).decks))
    deck = {
        "players": len(hands),
        "remove": list((pack - Counter(cards)).elements()),
        "add": [card for card in cards if card in JOKERS],
        "pass_cycle": [0],
        "pass_count": 1,
    }
    rules = make_rules(preset, **(deck | options))
    return play(set_hand(rules, hands, kitty, number=number, trump=trump), played)


def ended(preset, *, taken, last, trump=None, **options):
    """The preset's whole deck, after seat 0 leads the trick `last` to finish the hand.

    `taken` is what each seat won before it. A `*` there is every card that is not named.
    """
    rules = make_rules(preset, **options)
    rest = without(rules.deck, (taken.replace("|", " ").replace("*", " ") + " " + last).split())
    won = seats(taken.replace("*", " ".join(rest)))
    cards = tuple((card,) for card in last.split())
    nothing = ((),) * rules.players
    hand = Hand(
        rules=rules,
        number=1,
        trump=trump,
        deal=nothing,
        kitty=(),
        phase="playing",
        cards=cards,
        passes=nothing,
        received=nothing,
        taken=won + nothing[len(won) :],
        tricks=(Trick(0, winner=0),),
    )
    return play(hand, last)


def play(hand, cards):
    for card in cards.replace(",", " ").split():
        hand = after(hand, hand.waiting_for[0], Play(card))
    return hand


def legal(hand):
    return " ".join(legal_cards(hand, hand.waiting_for[0]))


def winners(hand):
    return [trick.winner for trick in hand.tricks]


def refusal(hand, move, seat=None):
    """The id of the rule that refuses a card, or any other move."""
    seat = hand.waiting_for[0] if seat is None else seat
    with pytest.raises(Refused) as refused:
        after(hand, seat, Play(move) if isinstance(move, str) else move)
    return refused.value.rule
