"""Which way the cards were passed. Someone at a real table may not think to number the hand."""

from msgspec.structs import replace

from hearts_engine import Rules
from hearts_engine.sentences import listed, pass_direction
from hearts_replays.records import HandRecord
from hearts_replays.replay import replay
from hearts_replays.seating import opener, tricks_of


def directions(rules: Rules) -> dict[int, str]:
    """Each way to pass, by the first hand that goes so."""
    offsets = [offset % rules.players for offset in rules.pass_cycle]
    return {offsets.index(it) + 1: pass_direction(it, rules.players) for it in offsets if it}


def which_way(rules: Rules) -> str:
    ways = (f"`Hand: {hand}` ({way})" for hand, way in directions(rules).items())
    return f"Say which way the cards were passed: put {listed(ways, 'or')} at the top."


def plays_fit_the_pass(record: HandRecord) -> bool:
    """Whether each card is played by a seat that held it, legally or not."""
    if (first := opener(record)) is None:
        return False
    hand = replay(replace(record, plays=())).hand
    return all(
        card in hand.cards[(trick.leader + turn) % record.rules.players] + record.kitty
        for trick in tricks_of(record.plays, record.rules, hand.trump, first)
        for turn, card in enumerate(trick.cards)
    )
