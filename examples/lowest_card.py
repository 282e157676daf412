"""An outside bot that plays its lowest card and passes its highest.

hearts arena examples.lowest_card:choose easy
hearts arena "exec=python examples/lowest_card.py" easy
"""

import json
import sys
from typing import Any

RANKS = "23456789TJQKA"


def move_for(phase: str, legal: list[str], choose: int) -> dict[str, Any]:
    if phase == "choosing_moon":
        return {"type": "moon", "choice": "add"}
    cards = sorted(legal, key=lambda card: RANKS.find(card[0]))
    if phase == "playing":
        return {"type": "play", "card": cards[0]}
    return {"type": "pass" if phase == "passing" else "discard", "cards": cards[-choose:]}


def choose(view: Any, seed: int) -> dict[str, Any]:
    """As a Python function, which is given a `hearts_engine.View`."""
    return move_for(view.phase, list(view.legal), view.choose)


if __name__ == "__main__":
    # As a command, which is sent a view a line.
    for line in sys.stdin:
        view = json.loads(line)
        print(json.dumps(move_for(view["phase"], view["legal"], view["choose"])), flush=True)
