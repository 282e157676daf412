"""Random rule sets that can be played, and random hands played under them."""

import random
from collections.abc import Iterator

from hearts_engine import (
    PRESETS,
    ChooseMoon,
    Discard,
    Hand,
    Malformed,
    Move,
    Pass,
    Play,
    Rules,
    Seat,
    after,
    legal_cards,
    make_rules,
)
from hearts_engine.cards import JOKERS, PACK, RANKS
from hearts_engine.legal import cards_to_choose

KITTIES = ("first_trick", "first_penalty", "first_heart", "last_trick", "exchange")
# Every option but those that make up the deck, with values to draw from.
VALUES = {
    "blank_jokers": ("discard", "lead"),
    "kitty_shown": ("winner", "all"),
    "kitty_jack": (True, False),
    "pass_count": (1, 2, 3, 4),
    "pass_cycle": ([0], [1], [-1, 0], [2, 1, -3]),
    "opening": ("lowest_club", "any_club", "left_of_dealer"),
    "opening_card": (None, "2C", "AH", "QS", "JK"),
    "first_trick_points": (True, False),
    "must_break_hearts": (True, False),
    "queen_breaks_hearts": (True, False),
    "hearts_instead_of_queen": (True, False),
    "duplicates": ("cancel", "first_wins"),
    "trumps": ("none", "rotate", "cut"),
    "points": ("standard", "spot"),
    "queen_points": (1, 12, 25),
    "jack_points": (0, -10, 5),
    "no_trick_points": (0, -5),
    "moon": ("choice", "add", "subtract", "off"),
    "easy_moon": ("off", "one_queen", "both_queens"),
    "partners": (True, False),
    "target": (1, 30, 100),
    "hands": (None, 1, 3),
    "tie": ("shared", "play_on"),
}


def random_rules(rng: random.Random) -> Rules:
    """A preset with some options changed. Half have a deck of their own, often a very short one."""
    while True:
        deck = _random_deck(rng) if rng.random() < 0.5 else {}
        options = {name: rng.choice(each) for name, each in VALUES.items() if rng.random() < 0.3}
        try:
            return make_rules(rng.choice(PRESETS), **(deck | options))
        except Malformed:
            continue


def _random_deck(rng: random.Random) -> dict[str, object]:
    players, decks = rng.randint(2, 12), rng.choice((1, 2))
    pack = PACK * decks
    remove = rng.sample(pack, rng.choice((0, 3, len(pack) // 2, len(pack) - 2 * players)))
    add = rng.choices(JOKERS, k=rng.choice((0, 0, 1, 2, 6)))
    faces = {joker: rng.choice(RANKS) + "C" for joker in add if rng.random() < 0.3}
    left_over = (len(pack) - len(remove) + len(add)) % players
    return {
        "players": players,
        "decks": decks,
        "remove": remove,
        "add": add,
        "stands_for": faces,
        "kitty": rng.choice(KITTIES) if left_over else "none",
        "opening_card": None,
    }


def random_move(hand: Hand, rng: random.Random) -> tuple[Seat, Move]:
    """A seat that is waited for, and a legal move of its."""
    seat = rng.choice(hand.waiting_for)
    if hand.phase == "choosing_moon":
        return seat, ChooseMoon(rng.choice(("add", "subtract")))
    cards = tuple(rng.sample(legal_cards(hand, seat), cards_to_choose(hand, seat)))
    if hand.phase == "playing":
        return seat, Play(cards[0])
    return seat, Pass(cards) if hand.phase == "passing" else Discard(cards)


def random_play(hand: Hand, rng: random.Random) -> Iterator[Hand]:
    """Every state from this one to the end of the hand."""
    yield hand
    while hand.phase != "finished":
        hand = after(hand, *random_move(hand, rng))
        yield hand
