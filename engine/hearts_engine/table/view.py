"""What one seat may know of a table's cards."""

from msgspec.structs import replace

from hearts_engine.cards import Seat
from hearts_engine.table.state import Table
from hearts_engine.view import View, seat_view


def table_view(table: Table, seat: Seat | None) -> View:
    """The seat's view of the hand in play; with None, a spectator's."""
    if table.hand is None:
        return View(
            rules=table.rules,
            phase="finished" if table.is_over else "waiting",
            hand=0,
            seat=seat,
            scores=table.totals,
        )
    view = seat_view(table.hand, seat, table.totals)
    if not table.is_over:
        return view
    return replace(
        view, phase="finished", waiting_for=(), legal=(), choose=0, barred={}, can_wink=False
    )
