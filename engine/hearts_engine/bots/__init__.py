"""Bots. Each is given one seat's `View` and a seed, and nothing else."""

from typing import Literal

from hearts_engine.bots.easy import easy_move
from hearts_engine.errors import Malformed, Refused
from hearts_engine.moves import Move
from hearts_engine.view import View

__all__ = ["LEVELS", "Level", "choose_move", "warm_up"]

Level = Literal["easy", "medium", "expert"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "expert")


def choose_move(
    view: View, level: Level = "expert", seed: int = 0, effort: int | None = None
) -> Move:
    """The bot's move for the view's seat. `Refused` if that seat has nothing to decide."""
    if level not in LEVELS:
        raise Malformed(f"There is no bot {level!r}. The levels are {', '.join(LEVELS)}.")
    if view.seat not in view.waiting_for:
        raise Refused("not-your-turn", "This seat has nothing to decide now.")
    return easy_move(view)


def warm_up() -> None:
    """Compile or load all that the stronger bots need."""
