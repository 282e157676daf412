"""`hearts referee`, `hearts convert` and `hearts rules`."""

import json
import select
import subprocess
import sys

import pytest

from hearts_engine import PRESETS
from hearts_replays.json_records import to_json
from tests.support.commands import status_of
from tests.support.records import FRIDAY, one

REVOKE = FRIDAY.replace("KS 3S 2S 4S", "KS 3S 5D 4S")
BROKEN = FRIDAY.replace("8C JC QC", "8C JC")


@pytest.fixture
def hearts(capsys, tmp_path):
    """Runs a command in which FILE holds the given text."""

    def run(command, text=""):
        (file := tmp_path / "hands").write_text(text, "utf-8")
        status = status_of(*(file if word == "FILE" else word for word in command.split()))
        return status, *capsys.readouterr()

    return run


def test_the_referee_prints_the_tricks_and_the_score(hearts):
    status, out, _ = hearts("referee FILE", FRIDAY)
    assert status == 0
    assert "\n 5. Cy:  JS 5S QS TS  to Ann, 13 points\n" in out
    assert out.endswith("Score: Ann = 15, Bo = 7, Cy = 4, Di = 0\n")


def test_a_foul_exits_with_one(hearts):
    status, out, _ = hearts("referee FILE", REVOKE + FRIDAY)
    assert (status, "Bo could have played" in out, "Score:" in out) == (1, True, True)


def test_a_hand_that_cannot_be_understood_exits_with_two_and_the_rest_are_ruled_on(hearts):
    status, out, _ = hearts("referee FILE --json", BROKEN + REVOKE + FRIDAY)
    broken, revoke, legal = map(json.loads, out.splitlines())
    assert broken == {"error": {"message": "Line 7: This deal has 12 cards, not 13."}}
    assert revoke == {"error": {"play": 7, "rule": "follow-suit"}}
    assert (status, legal["score"]) == (2, [15, 7, 4, 0])


def test_names_cannot_drive_the_terminal(hearts):
    text = to_json(one(FRIDAY)).replace("Ann", r"\u001b[2J\n")
    for command in ("referee FILE", *(f"convert FILE --to {to}" for to in ("json", "text", "csv"))):
        status, out, _ = hearts(command, text)
        assert (status, "[2J" in out, "\x1b" in out) == (0, True, False)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("referee FILE", "There is no hand in"),
        ("referee no-such-file", "Cannot read no-such-file: No such file"),
        ("convert FILE --to pdf", "pdf"),
        ("rules standard players=3", "leave 1 over"),
        ("rules omnibuss", "Did you mean 'omnibus'?"),
    ],
)
def test_a_call_that_cannot_be_understood_gets_one_plain_line(hearts, command, complaint):
    status, out, err = hearts(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_another_program_can_drive_the_referee_through_a_pipe():
    command = [sys.executable, "-m", "hearts_services", "referee", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as referee:
        for text, key in ((FRIDAY, "score"), (REVOKE, "error")):
            referee.stdin.write(to_json(one(text)).encode() + b"\n")
            referee.stdin.flush()
            assert select.select([referee.stdout], [], [], 30)[0]
            assert key in json.loads(referee.stdout.readline())
    assert referee.returncode == 1


def test_text_converts_to_json_and_back_legal_or_not(hearts):
    _, as_json, _ = hearts("convert FILE --to json", FRIDAY + REVOKE)
    status, as_text, _ = hearts("convert FILE --to text", as_json)
    assert (status, as_text) == (0, FRIDAY + "\n---\n\n" + as_text.split("---\n\n")[1])
    assert hearts("convert FILE --to json", as_text)[1] == as_json


def test_csv_has_one_header_and_leaves_out_a_broken_hand(hearts):
    status, out, err = hearts("convert FILE --to csv", FRIDAY + BROKEN + FRIDAY)
    assert (status, len(out.splitlines())) == (2, 1 + 2 * 52)
    assert err == "hearts: Line 37: This deal has 12 cards, not 13.\n"


def test_rules_lists_every_preset(hearts):
    first_words = {line.split()[0] for line in hearts("rules")[1].splitlines() if line}
    assert first_words >= set(PRESETS)
    listed = json.loads(hearts("rules --json")[1])
    assert [each["rules"]["preset"] for each in listed] == list(PRESETS)


def test_rules_explains_a_preset_with_house_rules(hearts):
    status, out, _ = hearts("rules three-kitty kitty=exchange jack_points=-10")
    assert (status, "The jack of diamonds scores -10." in out) == (0, True)
    assert "picks it up and discards" in " ".join(out.split())


def test_rules_lists_the_options(hearts):
    assert "  moon=choice\n" in hearts("rules --options")[1]
