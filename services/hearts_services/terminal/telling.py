"""Events and views, in words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from hearts_engine.cards import SUIT_NAMES

Json = dict[str, Any]

# An event of a type that is not here passes in silence.
_SENTENCES = {
    "SeatTaken": "{who} sits down.",
    "BotSeated": "{who} takes a seat.",
    "CardsPassed": "{who} has passed.",
    "PassesExchanged": "You receive {received}.",
    "CardPlayed": "  {who} plays {card}",
    "TrickWon": "{who} takes the trick, for {points}.",
    "TrickHeld": "Every card that could win is cancelled. The trick goes with the next one.",
    "KittyTaken": "{who} takes the kitty.",
    "CardsDiscarded": "{who} has discarded.",
    "RestTaken": "{who} takes all that is left.",
    "MoonShot": "{who} shot the moon!",
    "MoonChosen": "{who} chooses to {choice} the points.",
    "BotStoodIn": "A bot is standing in for {who}.",
    "SeatReclaimed": "{who} is back.",
    "Paused": "{who} paused the clock.",
    "Resumed": "{who} started the clock again.",
    "DisputeOpened": "A dispute has been opened. Read it on the table's web page.",
    "Restored": "The server came back from a backup. Any moves after this point were lost.",
}
_ASIDES = {"timeout": " (out of time)", "auto": " (automatic)"}


def names_of(view: Json) -> list[str]:
    return [seat["name"] or "(empty)" for seat in view["seats"]]


def partner_of(view: Json) -> int | None:
    players = view["rules"]["players"]
    return (view["seat"] + players // 2) % players if view["rules"]["partners"] else None


def tell(event: Json, view: Json) -> str | None:
    names = names_of(view)
    match event:
        case {"type": "HandScored", "hand": hand, "score": score}:
            return f"Hand {hand} scores: {_by_name(names, score)}."
        case {"type": "Winked", "seat": seat} if seat == partner_of(view):
            return f"{names[seat]} winks at you: let's shoot the moon."
        case {"type": "TrickWon", "seat": seat, "points": points, "cancelled": cancelled}:
            lost = ", ".join(names[each] for each in cancelled)
            return f"{names[seat]} takes the trick, for {points}. Cancelled: {lost}."
        case {"type": "AbandonVoted", "seat": seat, "agrees": True}:
            return f"{names[seat]} would abandon the game."
        case {"type": kind} if kind in _SENTENCES:
            who = names[event["seat"]] if "seat" in event else ""
            fields = event | {"who": who, "received": " ".join(event.get("received", ()))}
            return _SENTENCES[kind].format_map(fields) + _ASIDES.get(event["origin"], "")
        case _:
            return None


def position(view: Json) -> Iterator[str]:
    names = names_of(view)
    if view["phase"] == "waiting":
        yield f"Seats: {', '.join(names)}."
        return
    facts = [f"Hand {view['hand']}"]
    if view["trump"]:
        facts.append(f"{SUIT_NAMES[view['trump']]} are trumps")
    if view["hearts_broken"]:
        facts.append("hearts are broken")
    if (partner := partner_of(view)) is not None:
        facts.append(f"your partner is {names[partner]}")
    yield "; ".join(facts) + "."
    marked = [name + "*" * (seat in view["winks"]) for seat, name in enumerate(names)]
    points = (f"{won} ({total})" for won, total in zip(view["points"], view["scores"], strict=True))
    yield f"Points (totals): {_by_name(marked, list(points))}."
    if view["kitty"]:
        yield f"The kitty: {' '.join(view['kitty'])}"
    if view["held"]:
        yield f"Held over: {' '.join(view['held'])}"
    if (trick := view["trick"]) and trick["cards"]:
        order = names[trick["leader"] :] + names[: trick["leader"]]
        yield f"On the table: {_by_name(order, trick['cards'])}"
    suits = groupby(view["cards"], key=lambda card: card[1])
    yield "Your cards: " + "   ".join(" ".join(cards) for _, cards in suits)
    if view["deadline"]:
        yield f"Time runs out {datetime.fromisoformat(view['deadline']).astimezone():%a %d %b, %X}."


def question(view: Json) -> str:
    names, count = names_of(view), view["choose"]
    cards = f"{count} card{'' if count == 1 else 's'}"
    match view["phase"]:
        case "passing":
            return f"Pass {cards} to {names[(view['seat'] + view['pass_offset']) % len(names)]}."
        case "discarding":
            return f"Discard {cards} face down. You score any points in them."
        case "choosing_moon":
            return "Type add, to add the points to the others' scores, or subtract, from your own."
        case _:
            return f"Play one of: {' '.join(dict.fromkeys(view['legal']))}"


def _by_name(names: Sequence[str], values: Sequence[object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(names, values, strict=False))
