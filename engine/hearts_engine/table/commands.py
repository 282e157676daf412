"""What can be asked of a table."""

from typing import Literal

from msgspec import Struct

from hearts_engine.bots import Level
from hearts_engine.cards import Seat
from hearts_engine.moves import Move
from hearts_engine.rules import Rules
from hearts_engine.table.dispute_events import RemedyKind
from hearts_engine.table.events import PlayerId


class _Command(Struct, frozen=True, tag=True):
    pass


class Nonce(Struct, frozen=True):
    """A player's part in the shuffle, with the commitment that their client had seen, if any."""

    text: str
    seen: str | None = None


class OpenTable(_Command, frozen=True):
    table: str
    player: PlayerId
    rules: Rules
    bots: tuple[Level, ...] = ()
    turn_seconds: int | None = None
    auto_start: bool = True


class Join(_Command, frozen=True):
    player: PlayerId
    nonce: Nonce | None = None
    # The one whom the player saw named, and agrees to.
    arbiter: PlayerId | None = None


class AddNonce(_Command, frozen=True):
    player: PlayerId
    nonce: Nonce


class AddBot(_Command, frozen=True):
    player: PlayerId
    seat: Seat
    level: Level


class ClearSeat(_Command, frozen=True):
    player: PlayerId
    seat: Seat


class SwapSeats(_Command, frozen=True):
    player: PlayerId
    seat: Seat
    other: Seat


class Start(_Command, frozen=True):
    player: PlayerId
    nonce: Nonce | None = None


class Leave(_Command, frozen=True):
    player: PlayerId


class HandToBot(_Command, frozen=True):
    player: PlayerId
    level: Level


class Reclaim(_Command, frozen=True):
    player: PlayerId


class MakeMove(_Command, frozen=True):
    player: PlayerId
    move: Move


class BotMove(_Command, frozen=True):
    seat: Seat
    move: Move


class TimeOut(_Command, frozen=True):
    """The move that a bot makes for a person whose time has run out."""

    seat: Seat
    move: Move


class ExtendClock(_Command, frozen=True):
    """Puts off this `deadline`, if it still stands."""

    deadline: int
    until: int
    reason: Literal["quiet_hours", "downtime"]


class Pause(_Command, frozen=True):
    player: PlayerId
    seconds: int


class Resume(_Command, frozen=True):
    player: PlayerId


class VoteToAbandon(_Command, frozen=True):
    player: PlayerId
    agrees: bool


class Restore(_Command, frozen=True):
    """Declares a return from a backup. It must be decided with a new chain of seeds."""


class PlayOn(_Command, frozen=True):
    """Asks for nothing, so that only what is now automatic happens."""


class NameArbiter(_Command, frozen=True):
    player: PlayerId
    arbiter: PlayerId | None


class OpenDispute(_Command, frozen=True):
    player: PlayerId
    hand: int
    trick: int
    # It reaches no event, but tells a repeat of this command from another.
    reason: str = ""


class ProposeRemedy(_Command, frozen=True):
    player: PlayerId
    dispute: int
    remedy: RemedyKind
    points: tuple[int, ...] = ()


class AnswerRemedy(_Command, frozen=True):
    player: PlayerId
    dispute: int
    # The `seq` of the proposal that the player saw.
    proposal: int
    agrees: bool


class RuleOnDispute(_Command, frozen=True):
    player: PlayerId
    dispute: int
    remedy: RemedyKind
    points: tuple[int, ...] = ()


class WithdrawDispute(_Command, frozen=True):
    player: PlayerId
    dispute: int


SeatingCommand = (
    Join | AddNonce | AddBot | ClearSeat | SwapSeats | Start | Leave | HandToBot | Reclaim
)
ClockCommand = ExtendClock | Pause | Resume | VoteToAbandon
MoveCommand = MakeMove | BotMove | TimeOut
DisputeCommand = (
    NameArbiter | OpenDispute | ProposeRemedy | AnswerRemedy | RuleOnDispute | WithdrawDispute
)
Command = SeatingCommand | ClockCommand | MoveCommand | DisputeCommand | Restore | PlayOn
