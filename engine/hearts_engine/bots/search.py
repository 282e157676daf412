"""`medium` and `expert`: try each plan in the same sampled worlds, and drop the worse half."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from hearts_engine.bots.kernel.layout import Array
from hearts_engine.bots.position import Plan, Position
from hearts_engine.bots.stakes import game_points, points
from hearts_engine.cards import QUEEN, Cards, is_penalty
from hearts_engine.tricks import trick_winner
from hearts_engine.view import View


class Style(NamedTuple):
    # Simulated hands for a card. A pass or discard gets three times as many.
    effort: int
    reads_play: bool
    shoots: bool
    stakes: Callable[[View, Array], Array]


STYLES = {
    "medium": Style(75, reads_play=False, shoots=False, stakes=points),
    "expert": Style(1500, reads_play=True, shoots=True, stakes=game_points),
}
_MOST_PLANS, _MOST_MOON_PLANS = 28, 4
# In the points of a 26-point hand: what the policy's doubt counts for against one simulated hand,
# and how much better it must look to take the queen by choice. People mind that more than points.
_INSTINCT, _QUEEN_SHYNESS = 0.6, 3
_MOON_DOUBT, _MOST_DOUBT = 2.0, 10.0
# Standard errors, and the worlds that it takes to trust them.
_CLEAR, _FEWEST_TO_JUDGE = 4, 100
# Worlds at a time, to save memory.
_BATCH = 2048
# Sums are kept in whole thousandths, which add up alike in any order.
_GRAIN = 1000


def best_cards(view: View, style: Style, seed: int, effort: int | None) -> Cards:
    position = Position(view, seed, style.reads_play)
    effort = effort or style.effort * (1 if view.phase == "playing" else 3)
    return ranked(position, plans_for(position, style), style, effort)[0].cards


def plans_for(position: Position, style: Style) -> list[Plan]:
    plans = position.plans(shoots=False, most=_MOST_PLANS)
    if style.shoots and position.may_shoot:
        moons = position.plans(shoots=True, most=_MOST_MOON_PLANS)
        plans += [plan._replace(doubt=plan.doubt + _MOON_DOUBT) for plan in moons]
    return plans


def ranked(position: Position, plans: list[Plan], style: Style, effort: int) -> list[Plan]:
    """Best first, by successive halving, in no more than `effort` simulated hands."""
    point = _GRAIN * position.view.rules.total / 26
    doubts = np.array([point * _INSTINCT * min(plan.doubt, _MOST_DOUBT) for plan in plans])
    shyness = np.array([point * _QUEEN_SHYNESS * _eats_queen(position, plan) for plan in plans])
    alive = np.argsort(doubts + shyness, kind="stable")
    costs = np.zeros((0, len(plans)), np.int64)
    dropped: list[int] = []
    for rounds_left in range(math.ceil(math.log2(len(plans))) + 1, 0, -1):
        rivals = [plans[place] for place in alive]
        if len({plan.cards for plan in rivals}) == 1:
            break
        worlds = effort // (len(alive) * rounds_left)
        effort -= worlds * len(alive)
        costs = np.concatenate([costs, *_costs(position, rivals, style, worlds)])
        # Beside the sum, the doubt grows only as fast as the noise does.
        tried = max(len(costs), 1)
        sums = costs.sum(axis=0) + shyness[alive] * tried + doubts[alive] * math.sqrt(tried)
        order = np.argsort(sums, kind="stable")
        alive, costs = alive[order], costs[:, order]
        kept = (np.arange(len(alive)) < max(2, len(alive) / 2)) & ~_beaten(costs)
        kept[0] = True
        dropped = [*alive[~kept], *dropped]
        alive, costs = alive[kept], costs[:, kept]
    return [plans[place] for place in (*alive, *dropped)]


def _eats_queen(position: Position, plan: Plan) -> bool:
    """The card leaves its side winning a trick with the queen in it, and no moon is under way."""
    view, rules = position.view, position.view.rules
    if view.phase != "playing" or not view.trick:
        return False
    side = rules.sides[position.seat % len(rules.sides)]
    if position.may_shoot and any(is_penalty(card) for seat in side for card in view.taken[seat]):
        return False
    trick = replace(view.trick, cards=view.trick.cards + plan.cards)
    following = len(trick.cards) > 1
    return following and QUEEN in trick.cards and trick_winner(trick, rules, view.trump) in side


def _costs(position: Position, plans: list[Plan], style: Style, worlds: int) -> Iterator[Array]:
    for done in range(0, worlds, _BATCH):
        outcomes = position.outcomes(position.worlds(min(_BATCH, worlds - done)), plans)
        yield np.rint(style.stakes(position.view, outcomes) * _GRAIN).astype(np.int64)


def _beaten(costs: Array) -> Array:
    """Which plans are far behind the first, or the same as it in every world."""
    gaps = (costs - costs[:, :1]).astype(float)
    noise = np.sqrt((gaps * gaps).sum(axis=0))
    beaten: Array = (gaps.sum(axis=0) >= _CLEAR * noise) & (len(costs) >= _FEWEST_TO_JUDGE)
    return beaten
