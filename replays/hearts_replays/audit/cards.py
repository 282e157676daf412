"""For each card: who played it, how, and whether they might."""

from collections.abc import Iterator

from hearts_engine import Discard, Hand, Move, Pass, Play, Refused, Seat, decide, legal_cards
from hearts_engine.cards import SUIT_NAMES, Card, card_name, is_heart, is_penalty
from hearts_engine.events import CardPlayed, CardsDiscarded, CardsPassed
from hearts_engine.legal import barred_cards
from hearts_engine.tricks import suit_led
from hearts_replays.audit.case import Case, Fact, cited
from hearts_replays.audit.findings import CardFinding, Foul

_HOW = {
    "player": " The move came from their own sign-in.",
    "bot": " A bot chose it.",
    "timeout": " Their time had run out, so a bot chose it.",
    "auto": " It was played automatically.",
    "premove": " It was their premove, chosen in advance.",
    "forced": " It was their only legal card, and they had asked for those to be played.",
    "idle": " It played itself, since no choice was left that could change the score.",
}


def card_findings(case: Case, trick: int) -> Iterator[CardFinding]:
    for event, fact in case.each(CardPlayed, trick):
        hand, seat, card, shown = fact.before, event.seat, event.card, case.shows(event.seat)
        bars = dict(barred_cards(hand, seat).values()) if shown else {}
        refusal = _refusal(hand, seat, Play(card)) if shown else None
        verb = "played" if hand.trick.cards else "led"
        if refusal:
            ruling = f"That was not allowed. The rule: {refusal}"
        elif shown:
            ruling = " ".join([*_freedoms(hand, card), *(f"The rule: {r}" for r in bars.values())])
        else:
            ruling = _unseen(hand, card)
        yield CardFinding(
            play=fact.play,
            seat=seat,
            card=card,
            at=fact.at,
            origin=fact.origin,
            held=hand.cards[seat] if shown else None,
            legal=tuple(dict.fromkeys(legal_cards(hand, seat))) if shown else None,
            allowed=refusal is None if shown else None,
            rules=tuple(bars),
            text=f"{case.names[seat]} {verb} the {card_name(card)}.{_how(event, fact, shown)}",
            ruling=ruling or "Any of their cards was allowed.",
            events=cited(fact),
        )


def fouls(case: Case) -> Iterator[Foul]:
    for fact in case.facts:
        move: Move
        match fact.event:
            case CardPlayed(seat, card):
                move, did = Play(card), f"played the {card_name(card)} to trick {fact.trick}"
            case CardsPassed(seat, cards):
                move, did = Pass(cards), f"passed {' '.join(cards) or 'nothing'}"
            case CardsDiscarded(seat, cards):
                move, did = Discard(cards), f"discarded {' '.join(cards) or 'nothing'}"
            case _:
                continue
        if not case.shows(seat) or not (refusal := _refusal(fact.before, seat, move)):
            continue
        proof, text = None, f"{case.names[seat]} {did}, against the rule: {refusal}"
        if refusal.rule == "follow-suit":
            proof, shown = _proof(case, fact, seat)
            text = f"A revoke: {case.names[seat]} {did}, {shown}"
        yield Foul(
            play=fact.play,
            trick=fact.trick,
            seat=seat,
            rule=refusal.rule,
            proof=proof.play if proof else None,
            text=text,
            events=cited(fact, proof or fact),
        )


def _proof(case: Case, revoke: Fact, seat: Seat) -> tuple[Fact | None, str]:
    """The first later card of the suit led. One picked up from the kitty would prove nothing."""
    led = suit_led(revoke.before.trick, case.rules) or ""
    held = [card for card in revoke.before.cards[seat] if case.rules.suit(card) == led]
    start = f"when {SUIT_NAMES[led]} were led and they held {' '.join(held)}."
    for event, fact in case.each(CardPlayed):
        if fact.play > revoke.play and event.seat == seat and event.card in held:
            later = f"they played the {card_name(event.card)} to trick {fact.trick}"
            return fact, f"{start} The proof: {later}."
    return None, f"{start} The deal shows it; no later card does."


def _refusal(hand: Hand, seat: Seat, move: Move) -> Refused | None:
    try:
        decide(hand, seat, move)
    except Refused as refusal:
        return refusal
    return None


def _how(event: CardPlayed, fact: Fact, shown: bool) -> str:
    if fact.origin == "auto" and shown and fact.seq:
        return _HOW[event.why or "idle"]
    return _HOW.get(fact.origin or "", "")


def _freedoms(hand: Hand, card: Card) -> Iterator[str]:
    """Why a legal card was legal, where it might look as if it was not."""
    rules = hand.rules
    led = suit_led(hand.trick, rules)
    if led and rules.suit(card) != led:
        yield f"They held no {SUIT_NAMES[led]}, so they could not follow suit."
    if is_penalty(card) and not hand.tricks and not rules.first_trick_points:
        yield "Points may go on the first trick when a player has nothing else to play."
    if not led and is_heart(card) and rules.must_break_hearts:
        yield (
            "Hearts had been broken."
            if hand.hearts_broken
            else "Hearts were unbroken, but they had nothing else that had to be led."
        )


def _unseen(hand: Hand, card: Card) -> str:
    led = suit_led(hand.trick, hand.rules)
    later = "Their cards are hidden until the hand ends, and are checked then."
    if led and hand.rules.suit(card) == led:
        return f"They followed suit. {later}"
    return f"That is allowed only with no {SUIT_NAMES[led]} in hand. {later}" if led else later
