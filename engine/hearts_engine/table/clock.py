"""Giving people more time, and giving up."""

from typing import assert_never

from hearts_engine.cards import Seat
from hearts_engine.errors import Refused
from hearts_engine.table import commands as c
from hearts_engine.table import events as e
from hearts_engine.table import require
from hearts_engine.table.state import Table

DAY = 24 * 60 * 60
LONGEST_TURN = 14 * DAY
LONGEST_PAUSE = 14 * DAY
# For each person, over a whole game.
PAUSE_ALLOWANCE = 30 * DAY


def decide_clock(table: Table, command: c.ClockCommand, now: int) -> list[e.TableEvent]:
    require.in_play(table)
    match command:
        case c.ExtendClock(deadline, until, reason):
            stands = table.deadline == deadline and until > deadline
            return [e.ClockExtended(until, reason)] if stands else []
        case c.Pause(player, seconds):
            seat = require.seated(table, player)
            if table.paused_until > now:
                raise Refused("already-paused", "The table is already paused.")
            if not 0 < seconds <= (most := longest_pause(table, seat)):
                raise Refused(
                    "pause-too-long",
                    f"You can pause for {most // 3600} hours at most. A pause lasts up to"
                    f" {LONGEST_PAUSE // DAY} days, and you have {PAUSE_ALLOWANCE // DAY} a game.",
                )
            return [e.Paused(seat, now + seconds)]
        case c.Resume(player):
            seat = require.seated(table, player)
            if table.paused_until <= now:
                return []
            if table.paused_by not in (seat, None) and table.seats[table.paused_by or 0].player:
                raise Refused("not-your-pause", "Only whoever paused the table can resume it.")
            return [e.Resumed(seat)]
        case c.VoteToAbandon(player, agrees):
            seat = require.seated(table, player)
            changed = table.seats[seat].would_abandon != agrees
            return [e.AbandonVoted(seat, agrees)] if changed else []
        case _:
            assert_never(command)


def longest_pause(table: Table, seat: Seat) -> int:
    return min(LONGEST_PAUSE, PAUSE_ALLOWANCE - table.seats[seat].paused_seconds)


def agreed_to_abandon(table: Table) -> bool:
    """Someone who has vanished cannot hold the others to the game. One who chose a bot can."""
    voters = [
        sitter
        for sitter in table.seats
        if sitter.player and (sitter.would_abandon or not sitter.has_vanished)
    ]
    return bool(voters) and all(sitter.would_abandon for sitter in voters)
