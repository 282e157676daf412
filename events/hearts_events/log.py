"""A table's history as a file that anyone can check."""

from collections.abc import Sequence

from msgspec import Struct

from hearts_engine.cards import Seat
from hearts_engine.table.state import Table
from hearts_events.disclosure import seen_openings
from hearts_events.envelope import Entry, Opening
from hearts_events.receipts import Receipt


class LoggedEvent(Struct, frozen=True, omit_defaults=True):
    # The very bytes that were hashed.
    public: str
    hash: str
    openings: tuple[Opening, ...] = ()


class Log(Struct, frozen=True):
    format: int
    table: str
    events: list[LoggedEvent]
    # For the last of the events.
    receipt: Receipt
    # By key id, every public key that the server has signed with.
    keys: dict[str, str]
    # By player id. A courtesy: names are no part of the chain.
    names: dict[str, str] = {}


def logged_events(entries: Sequence[Entry], table: Table, seat: Seat | None) -> list[LoggedEvent]:
    """A table's entries from the first on, with the openings that the seat may have."""
    return [
        LoggedEvent(entry.public.decode(), entry.hash.hex(), seen_openings(entry, seq, table, seat))
        for seq, entry in enumerate(entries, 1)
    ]
