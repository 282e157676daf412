"""What simulated outcomes are worth to a seat. Lower is better, as in the game."""

import numpy as np

from hearts_engine.bots.kernel.layout import NOBODY, Array
from hearts_engine.bots.standing import pace
from hearts_engine.cards import JACK
from hearts_engine.rules import MOST_HANDS
from hearts_engine.view import View

# Winning the game is worth this many hands' points. Points still settle what it leaves open.
_PRIZE = 32


def points(view: View, outcomes: Array) -> Array:
    """The side's score, measured against the table's so that moons count.

    In an ordinary hand it is just the score. A moon is worth the same added or subtracted.
    """
    rules, scores = view.rules, outcomes[..., :-1]
    usual = rules.total + rules.deck.count(JACK) * rules.jack_points
    result: Array = scores[..., _side(view)] + (usual - scores.sum(axis=-1)) / len(rules.sides)
    return result


def game_points(view: View, outcomes: Array) -> Array:
    """The same until the game's end is in sight; then the chance of winning it comes first."""
    rules = view.rules
    if rules.hands is None:
        in_sight = max(view.scores) + rules.total >= rules.target or view.hand >= MOST_HANDS
    else:
        in_sight = view.hand >= rules.hands - 1
    prize = _PRIZE * rules.total * winning_chance(view, outcomes) if in_sight else 0
    return points(view, outcomes) - prize


def winning_chance(view: View, outcomes: Array) -> Array:
    rules = view.rules
    totals = outcomes[..., :-1] + view.scores[: len(rules.sides)]
    if rules.moon == "choice":
        # A shooter that would not lead subtracts, to keep the game going.
        shooters = outcomes[..., -1:]
        behind = np.take_along_axis(totals, shooters, -1) > totals.min(-1, keepdims=True)
        totals = totals - rules.total * ((shooters != NOBODY) & behind)
    gaps = totals - totals.min(axis=-1, keepdims=True)

    if rules.hands is None:
        left = (rules.target - totals.max(axis=-1)) / pace(rules)
    else:
        left = np.full(gaps.shape[:-1], rules.hands - view.hand)
    over = (left <= 0) | (view.hand >= MOST_HANDS)
    # A logistic curve as wide as the luck of the hands to come. exp() differs between machines.
    width = rules.total / 4 * np.sqrt(np.maximum(left, 1))
    odds = 1 / (1 + gaps / width[..., None] / 16)
    for _ in range(4):
        odds *= odds
    going_on = odds[..., _side(view)] / sum(np.moveaxis(odds, -1, 0))

    lowest = gaps == 0
    at_end = lowest[..., _side(view)] / (lowest.sum(axis=-1) if rules.tie == "play_on" else 1)
    chance: Array = np.where(over, at_end, going_on)
    return chance


def _side(view: View) -> int:
    assert view.seat is not None
    return view.seat % len(view.rules.sides)
