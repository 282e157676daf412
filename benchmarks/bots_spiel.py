"""OpenSpiel's ISMCTS as an arena bot, for four players and no pass. Needs `.[bench]`."""

import pyspiel

from hearts_engine import Play, View
from hearts_engine.bots.position import Position
from hearts_engine.cards import RANKS, SUITS

GAME = pyspiel.load_game("hearts", {"pass_cards": False})
CARDS = [rank + suit for rank in RANKS[2:] for suit in SUITS]
SIMULATIONS = 1000
# Its returns run from 0 to 26.
EXPLORATION = 10


def dealt(hands: list[list[str]]) -> pyspiel.State:
    state = GAME.new_initial_state()
    # The first chance event is the direction of the pass, and 0 is none.
    state.apply_action(0)
    for cards in zip(*hands, strict=True):
        for card in cards:
            state.apply_action(CARDS.index(card))
    return state


def ismcts(view: View, seed: int) -> Play:
    if len(view.legal) == 1:
        return Play(view.legal[0])
    # It needs a whole state, but deals the unseen cards afresh for every simulation.
    position = Position(view, seed, reads_play=False)
    hands: list[list[str]] = [list(view.cards) if seat == view.seat else [] for seat in range(4)]
    for card, seat in zip(position.hidden, position.worlds(1)[0], strict=True):
        hands[seat].append(card)
    tricks = (*view.tricks, view.trick)
    plays = [(seat % 4, card) for t in tricks for seat, card in enumerate(t.cards, t.leader)]
    for seat, card in plays:
        hands[seat].append(card)
    state = dealt(hands)
    for _, card in plays:
        state.apply_action(CARDS.index(card))
    assert {CARDS[action] for action in state.legal_actions()} == set(view.legal)

    seed %= 2**31
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(seed, rollouts, EXPLORATION, SIMULATIONS, -1, most_visited)
    return Play(CARDS[bot.step(state)])
