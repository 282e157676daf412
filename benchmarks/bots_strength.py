"""The matches behind docs/bots.md. Exits with 1 if one misses its target.

    python benchmarks/bots_strength.py [MATCH...] [--jobs N]

The seed is one that no tuning used. `ismcts` needs `pip install '.[bench]'`.
"""

import argparse
import sys
import time

from hearts_engine.rules_text import read_rules
from hearts_replays.arena import Match, play_match, standings

SEED = 2026
# OpenSpiel's own rules, without the pass, at which its ISMCTS crashes.
SPIEL = "standard pass_cycle=0 queen_breaks_hearts=true moon=add"
# Rules, bot, opponents, deals, and the margin to reach. None is two standard errors.
MATCHES = {
    "ismcts": (SPIEL, "expert", "bots_spiel:ismcts", 500, 2.0),
    "expert": ("standard", "expert", "medium", 500, 1.0),
    "medium": ("standard", "medium", "easy", 500, 3.0),
    "two": ("two", "expert", "easy", 30, None),
    "three": ("three", "expert", "easy", 30, None),
    "five": ("five", "expert", "easy", 30, None),
    "six": ("six", "expert", "easy", 30, None),
    "kitty": ("five-kitty kitty=exchange", "expert", "easy", 30, None),
    "jokers": ("six-discard-jokers", "expert", "easy", 30, None),
    "trumps": ("spot", "expert", "easy", 30, None),
    "cancellation": ("cancel-8", "expert", "easy", 30, None),
    "partners": ("standard partners=true", "expert", "easy", 30, None),
}


def reaches_target(name: str, jobs: int) -> bool:
    rules, bot, opponents, deals, target = MATCHES[name]
    # ISMCTS is too slow to play each of its deals four times.
    settings = {"deals": deals, "seed": SEED, "duplicate": name != "ismcts"}
    match = Match(rules=read_rules(rules.split()), bots=(bot, opponents), **settings)
    start = time.monotonic()
    ours, theirs = standings(play_match(match, jobs))
    reached = ours.margin > 2 * ours.error if target is None else ours.margin >= target
    print(
        f"{name}: {bot} against {opponents}, {deals} deals: {ours.margin:+.2f} ± {ours.error:.2f},"
        f" moons {ours.moons:.1%} and {theirs.moons:.1%} each,"
        f" {'reached' if reached else 'MISSED'}, {time.monotonic() - start:.0f} s",
        flush=True,
    )
    return reached


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("matches", nargs="*", help=f"of {', '.join(MATCHES)}; default: all")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if unknown := set(given.matches) - set(MATCHES):
        parser.error(f"there is no match {unknown.pop()}")
    results = [reaches_target(name, given.jobs) for name in given.matches or MATCHES]
    sys.exit(not all(results))
