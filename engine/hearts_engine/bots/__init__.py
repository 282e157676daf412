"""Bots. Each is given one seat's `View` and a seed, and nothing else. See docs/bots.md."""

from typing import Literal

from hearts_engine.bots.easy import easy_move
from hearts_engine.bots.standing import moon_choice
from hearts_engine.deal import deal_hand
from hearts_engine.errors import Malformed, Refused
from hearts_engine.moves import ChooseMoon, Discard, Move, Pass, Play
from hearts_engine.presets import make_rules
from hearts_engine.view import View, seat_view

__all__ = ["LEVELS", "Level", "choose_move", "warm_up"]

Level = Literal["easy", "medium", "expert"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "expert")


def choose_move(
    view: View, level: Level = "expert", seed: int = 0, effort: int | None = None
) -> Move:
    """The bot's move for the view's seat. `Refused` if that seat has nothing to decide.

    `effort` is the most hands to simulate. The same arguments always give the same move.
    """
    if level not in LEVELS:
        raise Malformed(f"There is no bot {level!r}. The levels are {', '.join(LEVELS)}.")
    if effort is not None and effort < 1:
        raise Malformed(f"The effort must be 1 or more simulated hands, not {effort}.")
    if view.seat not in view.waiting_for or view.phase in ("waiting", "finished"):
        raise Refused("not-your-turn", "This seat has nothing to decide now.")
    if view.phase == "choosing_moon":
        return ChooseMoon(moon_choice(view))
    if level == "easy" or len(set(view.legal)) == 1:
        return easy_move(view)

    # Only now, since Numba is slow to load and `easy` does without it.
    from hearts_engine.bots.search import STYLES, best_cards

    cards = best_cards(view, STYLES[level], seed, effort)
    if view.phase == "playing":
        return Play(cards[0])
    return Pass(cards) if view.phase == "passing" else Discard(cards)


def warm_up() -> None:
    """Compile all that `medium` and `expert` need, or load it from the cache on disk."""
    choose_move(seat_view(deal_hand(make_rules(), seed=0), 0), "expert", effort=200)
