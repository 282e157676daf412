"""`hearts advise`."""

from collections.abc import Callable
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators

from hearts_engine import ChooseMoon, Discard, Malformed, Pass, Play, View, seat_view
from hearts_engine.bots import Level, choose_move
from hearts_replays.reading import Fault
from hearts_replays.records import HandRecord
from hearts_replays.referee import Breach, Refusal
from hearts_replays.replay import Foul, replay
from hearts_services.cli.reading import File, read_file, report_fault, write
from hearts_services.errors import plain_line

Json = Annotated[bool, Parameter(help="Answer each hand with one line of JSON.")]
Seed = Annotated[int, Parameter(metavar="N", help="The same seed gives the same answer.")]
Effort = Annotated[
    int | None,
    Parameter(
        metavar="N",
        validator=validators.Number(gte=1, lte=10_000_000),
        help="The most hands to simulate. Default: what the level uses at a table.",
    ),
]


def advise(
    file: File,
    /,
    *,
    bot: Annotated[Level, Parameter(metavar="LEVEL", help="Whose advice.")] = "expert",
    seed: Seed = 0,
    effort: Effort = None,
    json: Json = False,
) -> int:
    """What a bot would do next in each unfinished hand, knowing only what that seat knows.

    For a pass, the record names a `seat`. Its `scores`, if any, are the game's totals so far.

    Example: `hearts advise puzzle.json --effort 50000`
    """

    def answer(record: HandRecord) -> str:
        view = _view(record)
        move = choose_move(view, bot, seed, effort)
        assert view.seat is not None
        name = record.name(view.seat)
        if isinstance(move, ChooseMoon):
            fields: dict[str, object] = {"cards": [], "moon": move.choice}
            words = f"{move.choice} the moon"
        else:
            assert isinstance(move, Play | Pass | Discard)
            cards = (move.card,) if isinstance(move, Play) else move.cards
            fields, words = {"cards": cards}, f"{type(move).__name__.lower()} {' '.join(cards)}"
        return msgspec.json.encode(fields).decode() if json else plain_line(f"{name}: {words}")

    return answer_each(file, json, answer)


def answer_each(file: str, json: bool, answer: Callable[[HandRecord], str]) -> int:
    """Write each hand's answer, or why it has none. Returns the exit status."""
    status = 0
    for item in read_file(file):
        if isinstance(item, Fault):
            status = report_fault(item, json)
            continue
        try:
            write(answer(item.record) + "\n")
        except Malformed as error:
            status = report_fault(Fault(item.line, str(error)), json)
        except Foul as foul:
            status = max(status, 1)
            if json:
                breach = Refusal(Breach(foul.step.play, foul.rule))
                write(msgspec.json.encode(breach).decode() + "\n")
            else:
                reason = f"The hand breaks a rule ({foul.rule}). `hearts referee` says where."
                report_fault(Fault(item.line, reason))
    return status


def _view(record: HandRecord) -> View:
    hand = replay(record).hand
    waiting = hand.waiting_for
    if not waiting:
        raise Malformed("The hand is over. `hearts analyse` says what its decisions cost.")
    if len(waiting) == 1 and hand.phase != "passing":
        return seat_view(hand, waiting[0], record.scores)
    if record.seat is None and len(waiting) > 1:
        raise Malformed("Several seats have yet to pass. Name one as the record's `seat`.")
    if record.seat not in (None, *waiting):
        raise Malformed(f"Seat {record.seat} has already passed.")
    return seat_view(hand, waiting[0] if record.seat is None else record.seat, record.scores)
