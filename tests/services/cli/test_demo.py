import json
import re

from tests.support.server import hearts


def test_the_demo_plays_a_game_and_leaves_a_replay_of_each_hand(tmp_path):
    done = hearts("demo", "--rules", "cancel-6", "--data-dir", tmp_path)
    assert done.returncode == 0, done.stderr
    shown = [[*map(int, line.split())] for line in re.findall(r"Hand +\d+:([ \d-]+)", done.stdout)]
    replays = sorted(tmp_path.glob("replays/*/hand-*.json"))
    (tmp_path / "all.jsonl").write_bytes(b"".join(path.read_bytes() for path in replays))
    ruled = hearts("referee", tmp_path / "all.jsonl", "--json").stdout.splitlines()
    assert [json.loads(line)["score"] for line in ruled] == shown
    assert max(map(sum, zip(*shown, strict=True))) >= 75
    assert str(replays[0].parent) in done.stdout


def test_a_misspelt_preset_starts_nothing(tmp_path):
    done = hearts("demo", "--rules", "omnibuss", "--data-dir", tmp_path / "data")
    assert (done.returncode, "Did you mean 'omnibus'?" in done.stderr) == (2, True)
    assert not (tmp_path / "data").exists()
