"""Playing hands out, with every seat following the policy on its own cards alone."""

from hearts_engine.bots.kernel.compiler import entry
from hearts_engine.bots.kernel.layout import Array, Record
from hearts_engine.bots.kernel.machine import lowest
from hearts_engine.bots.kernel.play import give, is_settled, legal, score, shooter, step
from hearts_engine.bots.kernel.policy import favourite


@entry
def consider(rules: Record, policy: Record, table: Record, chosen: Array) -> int:
    """Part of a pass or discard is chosen. Returns what may come next, and leaves its `liking`."""
    for card in chosen:
        step(rules, table, card)
    hand = table.hands[table.seat]
    cards = legal(rules, table, hand)
    favourite(rules, policy, table, hand, cards)
    return cards


@entry
def play_out(
    rules: Record,
    policy: Record,
    tables: Array,
    hidden: Array,
    worlds: Array,
    plans: Array,
    outcomes: Array,
) -> None:
    """Try every plan in every world, from the first of three tables.

    A plan is whether to shoot, then the cards to choose. An outcome is the score of each side,
    then the side that shot the moon.
    """
    for world in range(len(worlds)):
        tables[1] = tables[0]
        for card in range(len(hidden)):
            give(tables[1], worlds[world, card], hidden[card])
        for plan in range(len(plans)):
            tables[2] = tables[1]
            table = tables[2]
            table.shooting |= plans[plan, 0] << table.seat
            place = 1
            while not is_settled(rules, table):
                if place < plans.shape[1]:
                    card = plans[plan, place]
                    place += 1
                else:
                    hand = table.hands[table.seat]
                    cards = legal(rules, table, hand)
                    card = lowest(cards)
                    if cards & (cards - 1):
                        card = favourite(rules, policy, table, hand, cards)
                step(rules, table, card)
            for side in range(rules.sides):
                outcomes[world, plan, side] = score(rules, table, side)
            outcomes[world, plan, rules.sides] = shooter(rules, table)
