"""Working out a deal that was left out, from the tricks and the passes."""

from collections import Counter
from collections.abc import Sequence

from hearts_engine import Card, Malformed, Rules, Trick
from hearts_engine.cards import Cards, card_name, in_order, without
from hearts_replays.notation.words import Misread


def require_from_deck(rules: Rules, cards: Sequence[Card], lines: Sequence[int], verb: str) -> None:
    """Name the line where a card turns up once too often."""
    left = Counter(rules.deck)
    first: dict[Card, int] = {}
    for card, line in zip(cards, lines, strict=True):
        if card not in left:
            raise Misread(line, f"The {card_name(card)} is not in the deck of these rules.")
        if not left[card]:
            again = f"{verb} once too often: it is also on line {first[card]}"
            raise Misread(line, f"The {card_name(card)} is {again}.")
        left[card] -= 1
        first.setdefault(card, line)


def deduce(
    rules: Rules, offset: int, tricks: Sequence[Trick], passes: Sequence[Cards], kitty: Cards
) -> dict[str, object]:
    """The record's `deal` and `kitty`; and its `discard`, if the kitty was exchanged."""
    players = rules.players
    held = [
        tuple(trick.cards[(seat - trick.leader) % players] for trick in tricks)
        for seat in range(players)
    ]
    unplayed = without(rules.deck, sum(held, ()))
    fields: dict[str, object] = {"kitty": kitty or unplayed}
    # A kitty that is won with the last trick is never picked up.
    taker = next((trick.winner for trick in tricks[:-1] if trick.winner is not None), None)
    if rules.kitty == "exchange" and taker is not None:
        if not kitty:
            raise Malformed("The deal cannot be worked out without the `Kitty:` that was taken.")
        held[taker] = _less(held[taker] + unplayed, kitty, "is in the kitty, but its taker")
        fields["discard"] = unplayed
    if offset:
        if not all(passes):
            raise Malformed(
                "The deal cannot be worked out without every seat's `Pass`."
                " If no cards were passed, add pass_cycle=0 to the rules."
            )
        for seat, cards in enumerate(passes):
            if len(cards) != rules.pass_count:
                raise Malformed(f"Seat {seat} passes {len(cards)} cards, not {rules.pass_count}.")
        for seat in range(players):
            whom = f"is passed to seat {seat} in this hand, who"
            held[seat] = _less(held[seat], passes[(seat - offset) % players], whom) + passes[seat]
    return fields | {"deal": list(map(in_order, held))}


def _less(cards: Cards, gone: Cards, story: str) -> Cards:
    for card in Counter(gone) - Counter(cards):
        raise Malformed(f"The {card_name(card)} {story} never plays it.")
    return without(cards, gone)
