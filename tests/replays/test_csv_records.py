import csv
import io

import pytest
from msgspec.structs import replace

from hearts_replays.csv_records import HEADER, csv_rows
from hearts_replays.records import Note
from tests.support.records import FRIDAY, one

RECORD = one(FRIDAY.replace("5S QS TS", "5S QS?? {[by Di] Ouch, again} TS"))


def rows(record):
    return list(csv.DictReader(io.StringIO(HEADER + csv_rows(record))))


def test_each_play_is_a_row():
    assert len(rows(RECORD)) == 52
    assert csv_rows(RECORD, 3).splitlines()[18] == (
        '3,Friday at Zoë\'s,standard,1,5,19,0,Ann,QS,13,0,,,??,"Di: Ouch, again"'
    )


def test_seats_are_left_blank_where_a_missing_pass_hides_who_led():
    row = rows(replace(RECORD, passes=()))[0]
    assert (row["card"], row["seat"], row["name"], row["winner"]) == ("2C", "", "", "")


@pytest.mark.parametrize(
    "words", ["=1+1", "+1", "-1+1", "@SUM(1)", "\t=1", "\r=1", " =1", "\uff1d1", "a;=1", 'a",=1']
)
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_one_that_a_spreadsheet_would_run(words, delimiter):
    notes = (Note(on="play", number=1, text=words),)
    record = replace(RECORD, names=(words,) * 4, tags={"title": words}, notes=notes)
    cells = next(csv.reader(io.StringIO(csv_rows(record)), delimiter=delimiter))
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@\uff1d"))] == []
