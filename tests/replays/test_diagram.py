from msgspec.structs import replace

from hearts_replays.diagram import diagram
from hearts_replays.records import record_of
from hearts_replays.replay import replay
from tests.support.hands import given
from tests.support.records import FRIDAY, one

RECORD = one(FRIDAY)
POSITION = replay(RECORD).steps[14].hand


def test_a_problem_shows_one_seats_cards_and_the_play_so_far():
    assert diagram(RECORD, POSITION, seat=1) == (
        "Hand 1 of Standard Hearts; pass to the left.\n"
        "Clockwise: Ann, Bo, Cy, Di.\n\n"
        "Bo  ♠ T96  ♥ Q  ♦ KQJT5  ♣ J8  (passed QC 8H AH; received 2C QH 6S)\n\n"
        " 1. Bo:  2C 9C AC KC  to Di\n"
        " 2. Di:  KS 3S 2S 4S  to Di\n"
        " 3. Di:  AD 9D\n\n"
        "Bo to play.\n"
    )


def test_with_all_open_every_seats_cards_are_shown():
    assert "Ann  ♠ AQ87  ♥ 963  ♦ 7  ♣ 65" in diagram(RECORD, POSITION)
    assert diagram(RECORD, POSITION).count("♠") == 4


def test_a_problem_is_the_same_wherever_the_unseen_cards_lie():
    def shown(deal, kitty, seat):
        hand = given(deal, kitty="first_trick", left_over=kitty, played="2C AC 3C")
        return diagram(record_of(hand), hand, seat)

    first, second = ("2C 2D | AC 2H | 3C 4D", "QS"), ("2C 2D | AC QS | 3C 2H", "4D")
    assert shown(*first, seat=0) == shown(*second, seat=0)
    assert "Kitty: face down, taken by Seat 1." in shown(*first, seat=0)
    assert "Kitty: QS, taken by Seat 1.\nTaken: Seat 0 = 0, Seat 1 = 13" in shown(*first, seat=1)


def test_a_name_cannot_add_a_line_or_drive_a_terminal():
    record = replace(RECORD, names=("\x1b[2J", "a\nb", "Cy", "Di"))
    assert "Clockwise: \\x1b[2J, a\\nb, Cy, Di." in diagram(record, POSITION)
