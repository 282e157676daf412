"""What a table keeps of its disputes, and of the remedies that they led to."""

from typing import Literal

from msgspec import Struct

from hearts_engine.table.dispute_events import RemedyKind
from hearts_engine.table.events import PlayerId

DisputeStatus = Literal["open", "withdrawn", "dismissed", "adjusted", "voided"]


class Proposal(Struct, frozen=True):
    # An answer quotes it, so that nobody agrees to a proposal that they have not seen.
    seq: int
    player: PlayerId
    remedy: RemedyKind
    points: tuple[int, ...]
    agreed: tuple[PlayerId, ...]
    # The arbiter's, which needs nobody's agreement.
    is_ruling: bool


class Dispute(Struct, frozen=True):
    number: int
    player: PlayerId
    hand: int
    trick: int
    deal_seq: int
    # Of its opening.
    seq: int
    at: int
    status: DisputeStatus = "open"
    proposal: Proposal | None = None


class Remedy(Struct, frozen=True):
    """A line of its own on the score sheet, at its `seq` among the hands."""

    seq: int
    dispute: int
    hand: int
    kind: Literal["adjust", "void"]
    # By seat: what an adjustment adds, or the score that a void strikes off, if there was one.
    points: tuple[int, ...]
