"""What a reader gives for each hand in a file. Lines count from 1."""

from typing import NamedTuple

from hearts_replays.records import MOST_CHARACTERS, HandRecord

TOO_LONG = f"A hand may take at most {MOST_CHARACTERS:,} characters."


class Found(NamedTuple):
    line: int
    record: HandRecord
    # The line of each play, if the hand was text.
    play_lines: tuple[int, ...] = ()


class Fault(NamedTuple):
    """A hand that cannot be understood. The message can quote the file: escape it."""

    line: int
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}"
