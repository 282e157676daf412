"""The job that moves for people whose time has run out."""

from contextlib import suppress

from hearts_engine.errors import Refused
from hearts_engine.table.commands import TimeOut
from hearts_engine.table.state import STAND_IN
from hearts_events.store.projections import Due
from hearts_services.wiring import Services
from hearts_services.workers.bots import bot_move


async def run_out_clock(services: Services, due: Due) -> None:
    stored = await services.tables.load(due.table)
    deadline = stored.table.deadline
    if deadline is None or deadline > services.clock():
        return
    for seat in stored.table.people_due:
        # Refused if the player's own move got there first.
        with suppress(Refused):
            await services.tables.run(due.table, TimeOut(seat, bot_move(stored, seat, STAND_IN)))
