"""How a dispute's events change a table. Nothing is judged here."""

from typing import Any, assert_never

from msgspec.structs import replace

from hearts_engine.evolve import put
from hearts_engine.table import dispute_events as d
from hearts_engine.table.dispute_state import Dispute, Proposal, Remedy
from hearts_engine.table.events import PlayerId
from hearts_engine.table.state import Table


def in_dispute(table: Table, event: d.DisputeEvent) -> Table:
    seq = table.version
    match event:
        case d.ArbiterNamed(player, arbiter):
            asked = table.arbiter_awaits if arbiter == table.arbiter else table.people
            awaits = tuple(other for other in asked if arbiter and other != player)
            return replace(table, arbiter=arbiter, arbiter_awaits=awaits)
        case d.DisputeOpened(number, player, hand, trick, deal_seq):
            dispute = Dispute(number, player, hand, trick, deal_seq, seq, table.at)
            return replace(table, disputes=(*table.disputes, dispute))
        case d.RemedyProposed(number, player, remedy, points):
            proposal = Proposal(seq, player, remedy, points, (player,), is_ruling=False)
            return _with(table, number, proposal=proposal)
        case d.RemedyAnswered(number, player, agrees):
            standing = table.disputes[number - 1].proposal
            if not (agrees and standing):
                return _with(table, number, proposal=None)
            agreed = (*standing.agreed, player)
            return _with(table, number, proposal=replace(standing, agreed=agreed))
        case d.ArbiterRuled(number, player, remedy, points):
            ruling = Proposal(seq, player, remedy, points, (), is_ruling=True)
            return _with(table, number, proposal=ruling)
        case d.DisputeWithdrawn(number):
            return _with(table, number, status="withdrawn", proposal=None)
        case d.DisputeDismissed(number):
            return _with(table, number, status="dismissed")
        case d.ScoreAdjusted(number, hand, points):
            remedies = (*table.remedies, Remedy(seq, number, hand, "adjust", points))
            return replace(_with(table, number, status="adjusted"), remedies=remedies)
        case d.HandVoided(number, hand):
            struck = next((line.score for line in table.sheet[hand - 1 :]), ())
            return replace(
                _with(table, number, status="voided"),
                remedies=(*table.remedies, Remedy(seq, number, hand, "void", struck)),
                sheet=table.sheet[: hand - 1],
                hand=None,
                dealt_at_seq=0,
                open_through=seq,
            )
        case d.WinnersChanged(winners):
            return replace(table, winners=winners)
        case _:
            assert_never(event)


def arbiter_at_start(table: Table) -> PlayerId | None:
    """The one who is named, if every person at the table has agreed to them."""
    return None if set(table.arbiter_awaits).intersection(table.people) else table.arbiter


def _with(table: Table, number: int, **changes: Any) -> Table:
    changed = replace(table.disputes[number - 1], **changes)
    return replace(table, disputes=put(table.disputes, number - 1, changed))
