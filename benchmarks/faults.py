"""Play many tables while breaking the service under them, then check that nothing was lost.

    python benchmarks/faults.py [--faults 204] [--tables 12] [--seed 1]
    python benchmarks/faults.py --sabotage idempotency     # must fail

Exits with 1 if it finds anything wrong, or if a table took over 10 seconds to move again.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.faults.harness import SABOTAGE, run, sabotaged

RECOVERY_SECONDS = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--faults", type=int, default=204)
    parser.add_argument("--tables", type=int, default=12)
    parser.add_argument("--burst", type=int, default=4, help="the most faults at once")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1800, help="begin no fault after this")
    parser.add_argument("--sabotage", choices=SABOTAGE, help="run a broken copy of the product")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave data and logs")
    given = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("HEARTS_")]:
        del os.environ[name]

    started, load = time.monotonic(), os.getloadavg()[0]
    with tempfile.TemporaryDirectory(prefix="hearts-faults-") as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=not given.keep)
        env = sabotaged(given.sabotage, folder / "broken") if given.sabotage else None
        sizes = {"faults": given.faults, "tables": given.tables, "seconds": given.seconds}
        report = run(folder, seed=given.seed, env=env, burst=given.burst, **sizes)

    print(f"{report.faults.total()} faults in {time.monotonic() - started:.0f} s")
    print(f"Load: {load:.1f} before, {os.getloadavg()[1]:.1f} over the last five minutes")
    for name, count in sorted(report.faults.items()):
        print(f"{count:5} {name}")
    print(f"{report.tables} games, {report.events} events, {report.moves} acknowledged moves")
    print(f"{report.cut} requests cut, {report.repeated} sent three times")
    if seconds := [each for each, _ in report.recoveries]:
        print(
            f"Until every table had moved again, over {len(seconds)} bursts:"
            f" median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s"
        )
    slow = [
        f"The tables took {each:.1f} s to move after: {', '.join(burst)}"
        for each, burst in report.recoveries
        if each > RECOVERY_SECONDS
    ]
    if not report.findings and report.faults.total() < given.faults:
        report.findings.append(f"Time ran out before {given.faults} faults were made.")
    print("\n".join(report.findings + slow) or "Nothing was found wrong.")
    return 1 if report.findings or slow else 0


if __name__ == "__main__":
    sys.exit(main())
