"""Putting one trick's findings together."""

from collections.abc import Iterable, Sequence

from hearts_engine import Malformed
from hearts_engine.cards import card_name
from hearts_engine.events import CardPlayed, TrickWon
from hearts_engine.sentences import plural
from hearts_replays.audit.cards import card_findings, fouls
from hearts_replays.audit.case import Case
from hearts_replays.audit.findings import CheckFinding, Findings, Foul, Statement
from hearts_replays.audit.outcome import card_of, closing, outcome, unfinished
from hearts_replays.audit.points import points


def gather(
    case: Case, trick: int | None, sheet: Iterable[Statement], checks: Sequence[CheckFinding]
) -> Findings:
    """With no `trick`, that of the first foul, or else the first."""
    found, tricks = tuple(fouls(case)), case.rules.cards_each
    if trick is None:
        trick = min(max(found[0].trick, 1), tricks) if found else 1
    if not 1 <= trick <= tricks:
        raise Malformed(f"A hand has tricks 1 to {tricks} by these rules, so no trick {trick}.")
    failed = any(check.result == "failed" for check in checks)
    end = closing(case, trick)
    return Findings(
        hand=case.hand,
        trick=trick,
        names=case.names,
        complete=case.known is None,
        sound=not (found or failed),
        summary=f"{_result(case, trick)} {_judgement(case, trick, found, failed)}",
        position=sum(fact.trick <= trick for _, fact in case.each(CardPlayed)),
        cards=tuple(card_findings(case, trick)),
        winner=end.event.seat if end and isinstance(end.event, TrickWon) else None,
        outcome=tuple(outcome(case, trick)),
        score=(*points(case), *sheet),
        fouls=found,
        checks=tuple(checks),
    )


def _result(case: Case, trick: int) -> str:
    if (end := closing(case, trick)) is None:
        return unfinished(case, trick)
    if not isinstance(won := end.event, TrickWon):
        return f"Nobody won trick {trick}."
    card, worth = card_name(card_of(end.before, won.seat)), plural(won.points, "point")
    return f"{case.names[won.seat]} took trick {trick} with the {card}, for {worth}."


def _judgement(case: Case, trick: int, found: Sequence[Foul], failed: bool) -> str:
    if found:
        foul = next((foul for foul in found if foul.trick == trick), found[0])
        what = "revoked" if foul.rule == "follow-suit" else "broke a rule"
        where = f"in trick {foul.trick}" if foul.trick else "in passing"
        return f"{case.names[foul.seat]} {what} {where}."
    if failed:
        return "The log fails a check."
    if case.known is not None:
        return "Nothing is wrong so far; the rest can be checked when the hand ends."
    return "Every move in the hand was legal."
