"""Auditing a log. It knows only what the log opens, so it can show no card that is hidden."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import takewhile

from hearts_engine import Malformed
from hearts_engine.events import HandDealt, HandEvent
from hearts_engine.table.dispute_events import DisputeOpened
from hearts_engine.table.state import Table
from hearts_events.log import Log
from hearts_replays.audit.case import Case, Fact
from hearts_replays.audit.findings import CheckFinding, CheckName, Findings, Statement
from hearts_replays.audit.gathering import gather
from hearts_replays.audit.points import by_seat
from hearts_replays.verify.files import Damaged
from hearts_replays.verify.signatures import wrong_head
from hearts_replays.verify.steps import Step, Story, seat_names
from hearts_replays.verify.verdict import examine, nonce_sentence

_CHECK_OF: dict[str, CheckName] = {
    "commitment": "commitments",
    "withheld": "commitments",
    "deal": "deal",
    "rules": "rules",
}


def audit_log(log: Log, hand: int | None = None, trick: int | None = None) -> Findings:
    """Of the hand's latest deal, if it was voided. `Malformed` if the log has no such trick."""
    story = examine(log)
    deals = {step.event.hand: step for step in story.steps if isinstance(step.event, HandDealt)}
    if hand is None and len(deals) > 1:
        raise Malformed(f"The log has hands 1 to {len(deals)}. Say which hand.")
    if (deal := deals.get(1 if hand is None else hand)) is None:
        raise _missing(log, story, f"hand {1 if hand is None else hand}")
    return _audit(log, story, deal, trick)


def audit_dispute(log: Log, number: int) -> Findings:
    """Of the very deal that was disputed, even if it has been voided since."""
    story = examine(log)
    for event in (step.event for step in story.steps):
        if isinstance(event, DisputeOpened) and event.dispute == number:
            for step in story.steps:
                if step.seq == event.deal_seq and isinstance(step.event, HandDealt):
                    return _audit(log, story, step, event.trick)
    raise _missing(log, story, f"dispute {number}")


def _missing(log: Log, story: Story, what: str) -> Malformed:
    if story.failures:
        return Damaged(
            log.table, f"The log has no {what} that can be followed. {story.failures[0]}"
        )
    return Malformed(f"The log has no {what}.")


def _audit(log: Log, story: Story, deal: Step, trick: int | None) -> Findings:
    assert story.table is not None
    assert isinstance(deal.event, HandDealt)
    later = (step for step in story.steps if step.seq > deal.seq)
    facts = [
        Fact(step.event, hand, step.seq, step.origin, datetime.fromtimestamp(step.at, UTC))
        for step in takewhile(lambda step: not isinstance(step.event, HandDealt), later)
        if isinstance(step.event, HandEvent) and (hand := step.before.hand)
    ]
    names = tuple(seat_names(deal.before, log.names))
    case = Case(story.table.rules, deal.event.hand, names, facts, deal.known)
    return gather(case, trick, _sheet(case, story.table, deal.seq), _checks(log, story, deal))


def _sheet(case: Case, table: Table, dealt: int) -> Iterator[Statement]:
    for line in table.sheet:
        if line.first == dealt:
            text = f"On the score sheet, that made the totals {by_seat(case, line.totals)}."
            yield Statement(text, (line.last,))
    for remedy in table.remedies:
        by = f"Dispute {remedy.dispute}"
        if remedy.seq > dealt and remedy.kind == "void" and remedy.hand <= case.hand:
            yield Statement(f"{by} voided this deal, so it counts for nothing.", (remedy.seq,))
            return
        if remedy.seq > dealt and remedy.kind == "adjust" and remedy.hand == case.hand:
            text = f"{by} adjusted the totals by {by_seat(case, remedy.points)}."
            yield Statement(text, (remedy.seq,))
    if table.status == "abandoned" and dealt == table.dealt_at_seq:
        yield Statement("The game was abandoned during this hand.")


def _checks(log: Log, story: Story, deal: Step) -> list[CheckFinding]:
    failures = [*story.failures, *wrong_head(log, ())]
    if failures:
        # Nothing is said to pass in a log that fails, since one fault can hide another.
        first = {_CHECK_OF.get(failure.check, "chain"): failure for failure in reversed(failures)}
        return [
            CheckFinding(check, "failed", str(failure), (failure.seq,) if failure.seq else ())
            for check, failure in sorted(first.items(), key=lambda item: failures.index(item[1]))
        ]
    opened = "Each secret that you may see is the one that was committed to."
    checks = [
        CheckFinding("chain", "passed", f"The {len(log.events)} events are one unbroken chain."),
        CheckFinding("commitments", "passed", opened),
    ]
    if deal.known is not None:
        seed = "The seed was fixed before play. It is shown, and checked, when the hand ends."
        rules = "The turns and winners check out. The rest is checked when the hand ends."
        return [
            *checks,
            CheckFinding("deal", "pending", seed, (deal.seq,)),
            CheckFinding("rules", "pending", rules),
        ]
    seed = "The cards are those of the seed that was fixed before play."
    rules = "In each hand that is over, every move, winner and score is as the rules give it."
    return [
        *checks,
        CheckFinding(
            "deal", "passed", f"{seed} {nonce_sentence(deal.before, log.names)}", (deal.seq,)
        ),
        CheckFinding("rules", "passed", rules),
    ]
