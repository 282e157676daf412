"""Check the referee against cases whose answers come from elsewhere.

    python benchmarks/agreement.py CASES.jsonl...

A line is {"name", "record", "expect"}, where `expect` is what `hearts referee --json` must answer;
or a bare record, which must be legal and finished. Exits with 1 if any case disagrees.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any


def comparable(answer: dict[str, Any]) -> dict[str, Any]:
    """Legal cards may come in any order."""
    if "legal" not in answer:
        return answer
    return answer | {"legal": [sorted(cards) for cards in answer["legal"]]}


def agrees(case: dict[str, Any], answer: dict[str, Any]) -> bool:
    if "expect" in case:
        return comparable(answer) == comparable(case["expect"])
    return answer.get("score") is not None


def check(path: Path) -> bool:
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    run = subprocess.run(
        [sys.executable, "-m", "hearts_services", "referee", "-", "--json"],
        input="".join(json.dumps(case.get("record", case)) + "\n" for case in cases),
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    answers = [json.loads(line) for line in run.stdout.splitlines()]
    agreed = 0
    for number, (case, answer) in enumerate(zip(cases, answers, strict=True), 1):
        if agrees(case, answer):
            agreed += 1
        else:
            print(f"  case {number} {case.get('name', '')}: {json.dumps(answer)[-200:]}")
    print(f"{path.name}: {agreed} of {len(cases)} agree")
    return agreed == len(cases)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    results = [check(Path(name)) for name in sys.argv[1:]]
    sys.exit(0 if all(results) else 1)
