"""Count the acknowledged moves that a failover loses, with and without waiting for replicas.

    python benchmarks/failover.py [ROUNDS]

It runs a cluster of three primaries with replicas on loopback, and two API processes, of which
one waits. Exits with 1 if that one loses a move.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.faults.failover import Site, fail_over, two_machines
from tests.support.api import first_legal, seat_people

LABELS = ("--wait-replicas 1", "not waiting")


def time_moves(site: Site) -> None:
    """Turn and turn about, so that both meet the same load."""
    games = [seat_people(api, 2, {"preset": "two", "hands": 50}) for api in site.apis]
    seconds: list[list[float]] = [[], []]
    for _ in range(200):
        for (table, people), taken in zip(games, seconds, strict=True):
            person = people[people[0].view(table)["waiting_for"][0]]
            move, started = first_legal(person.view(table)), time.perf_counter()
            person.move(table, move)
            taken.append(time.perf_counter() - started)
    for label, taken in zip(LABELS, seconds, strict=True):
        print(f"{label}: a move takes {1000 * statistics.median(taken):.1f} ms (median)")


def main(rounds: int = 3) -> int:
    for name in [name for name in os.environ if name.startswith("HEARTS_")]:
        del os.environ[name]
    broken = False
    with tempfile.TemporaryDirectory() as scratch, two_machines(Path(scratch)) as site:
        for lagging in (False, True):
            print(f"{rounds} failovers to a replica that {'is cut off' if lagging else 'keeps up'}")
            results = [fail_over(site, lagging=lagging, tables=4) for _ in range(rounds)]
            for label, counts in zip(LABELS, zip(*results, strict=True), strict=True):
                acknowledged, lost, stalled = zip(*counts, strict=True)
                print(
                    f"  {label}: lost {sum(lost)} of {sum(acknowledged)} acknowledged moves;"
                    f" a table stood still for {max(stalled):.1f} s at most"
                )
            broken |= any(waiting.lost for waiting, _ in results)
        time_moves(site)
    print(f"Load over the last minute: {os.getloadavg()[0]:.1f}")
    return int(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
