"""What the policy notices, from its own hand and the public table alone.

Each feature is the number of a row of weights. Changing any of them means training again.
"""

import math

from hearts_engine.bots.kernel.compiler import inlined
from hearts_engine.bots.kernel.layout import (
    ALL_HEARTS,
    ALL_SPADES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    NO_SUIT,
    NOBODY,
    PLAYING,
    QUEEN,
    SPADES,
    Record,
)
from hearts_engine.bots.kernel.machine import count, highest, lowest

Rows = tuple[int, ...]

# Each of these has weights of its own.
GIVING, LEADING, FOLLOWING, SLOUGHING = range(4)
ROLES = 4
# The moon, as the seat on turn sees it.
_DEAD, _OPEN, _OURS, _THEIRS, _SHOOTING = range(5)
_ABOVE_THE_QUEEN = 3 << QUEEN + 1

_ends = [2]
BIAS, OUTPUT = 0, 1


def _rows(*choices: int) -> int:
    _ends.append(_ends[-1] + math.prod(choices))
    return _ends[-2]


_MOON, _TIME, _PLACE, _QUEEN = _rows(5, 7), _rows(15), _rows(5, 5), _rows(3, 6, 3)
_POT, _HEARTS, _VARIANT, _TRUMPS = _rows(5, 5), _rows(2, 13), _rows(3, 2, 2, 2), _rows(3, 5)
_LOSERS, _SHAPES = _rows(9, 4), _rows(3, 5, 4, 3)
_LENGTH, _RIVALS, _ENDS = _rows(8, 6), _rows(13, 3), _rows(8, 4, 3)
_CARD, _STANDING, _RISK = _rows(4, 15), _rows(8, 6), _rows(2, 3, 3, 5)
_ORDER, _TWIN, _STAKE = _rows(3, 4, 4), _rows(5, 4), _rows(7, 5, 2)
ROWS = _ends[-1]


@inlined
def role(rules: Record, table: Record, hand: int) -> int:
    if table.phase != PLAYING:
        return GIVING
    if table.led == NO_SUIT:
        return LEADING
    return FOLLOWING if hand & rules.suit_cards[table.led] else SLOUGHING


@inlined
def _unseen(rules: Record, table: Record, hand: int, among: int) -> int:
    """How many of these cards the others may hold, from 0 to 12."""
    return int(rules.crowd[count(table.unplayed & ~hand & among) + count(table.twice & among)])


@inlined
def _moon(rules: Record, table: Record) -> int:
    ours = 1 << rules.side[table.seat]
    if table.takers & (table.takers - 1) or not rules.has_moon:
        return _DEAD
    if table.takers & ~ours:
        return _THEIRS
    if table.shooting >> table.seat & 1:
        return _SHOOTING
    return _OURS if table.takers else _OPEN


@inlined
def _pot(rules: Record, table: Record) -> int:
    if table.pot >> QUEEN & 1:
        return 3
    if table.pot >> JACK & 1 and rules.jack_points < 0:
        return 4
    return int(min(count(table.pot & ALL_HEARTS), 2))


@inlined
def _whose(table: Record, hand: int, card: int) -> int:
    """Gone, elsewhere or in this hand."""
    return int((table.unplayed >> card & 1) + (hand >> card & 1))


@inlined
def _ends_of(rules: Record, table: Record, hand: int, suit: int) -> int:
    """How many unseen cards are under this hand's lowest of the suit, and over its highest."""
    cards = rules.suit_cards[suit]
    mine = hand & cards
    under = _unseen(rules, table, hand, cards & ((mine & -mine) - 1))
    over = _unseen(rules, table, hand, cards & -(1 << highest(mine) + 1))
    return min((under + 1) // 2, 3) * 3 + min(over, 2)


@inlined
def _shape(rules: Record, table: Record, hand: int, suit: int) -> int:
    length = min(count(hand & rules.suit_cards[suit]), 4)
    return int(_SHAPES + (max(suit - 1, 0) * 5 + length) * 12 + _ends_of(rules, table, hand, suit))


@inlined
def _losers(rules: Record, table: Record, hand: int, suit: int) -> int:
    """The cards that could still be beaten, once the suit's sure winners had been led."""
    mine = hand & rules.suit_cards[suit]
    theirs = (table.unplayed & ~hand | table.twice) & rules.suit_cards[suit]
    winners = count(mine >> highest(theirs) + 1)
    return 0 if 2 * winners > count(theirs) + 1 else int(count(mine) - winners)


@inlined
def situation(rules: Record, table: Record, hand: int) -> Rows:
    side, moon = rules.side[table.seat], _moon(rules, table)
    winning = 0
    if table.winner != NOBODY:
        winning = 1 if rules.side[table.winner] == side else 2
        if moon == _THEIRS and winning == 2:
            winning = 3 if table.takers >> rules.side[table.winner] & 1 else 4
    pot = _pot(rules, table) * 5 + winning
    if table.phase != PLAYING:
        # There is no pot yet, so its rows serve for how many cards are to go, and which way.
        way = (rules.pass_offset == 1) + 2 * (rules.pass_offset == rules.players - 1)
        pot = min(table.due, 4) * 5 + way
    guards = min(count(hand & ALL_SPADES & (1 << QUEEN) - 1), 5)
    jack = _whose(table, hand, JACK) if rules.jack_points < 0 else 0
    safe = table.tricks == 0 and rules.barred_first != 0
    # The seats still to play are those from here up to the leader.
    threat = lowest(table.takers) - table.seat
    threat += rules.players * (threat < 0)
    waiting = moon == _THEIRS and threat < rules.players - table.size
    trumps = 0
    if rules.trump != NOBODY:
        held = min(count(hand & rules.suit_cards[rules.trump]), 4)
        trumps = (5 if rules.trump == HEARTS else 10) + held
    hearts = _losers(rules, table, hand, HEARTS)
    losers = hearts + _losers(rules, table, hand, SPADES)
    losers += _losers(rules, table, hand, CLUBS) + _losers(rules, table, hand, DIAMONDS)
    return (
        _MOON + moon * 7 + min(-(-6 * table.taken // rules.total), 6),
        _TIME + (14 if table.phase != PLAYING and table.tricks else min(count(hand), 13)),
        _PLACE + min(rules.players - 2, 4) * 5 + min(rules.players - 1 - table.size, 4),
        _QUEEN + (_whose(table, hand, QUEEN) * 6 + guards) * 3 + count(hand & _ABOVE_THE_QUEEN),
        _POT + pot,
        _HEARTS + (table.broken != 0) * 13 + _unseen(rules, table, hand, ALL_HEARTS),
        _VARIANT + jack * 8 + (rules.sides < rules.players) * 4 + safe * 2 + waiting,
        _TRUMPS + trumps,
        _LOSERS + min(losers, 8) * 4 + min(hearts, 3),
        _shape(rules, table, hand, CLUBS),
        _shape(rules, table, hand, DIAMONDS),
        _shape(rules, table, hand, HEARTS),
        _shape(rules, table, hand, SPADES),
    )


@inlined
def of_suit(rules: Record, table: Record, hand: int, suit: int) -> Rows:
    kind = 0
    if suit == rules.trump:
        kind = 1
    elif suit == HEARTS:
        kind = 2
    elif suit == SPADES and table.unplayed >> QUEEN & 1:
        kind = 3 + (hand >> QUEEN & 1)
    elif suit == DIAMONDS and rules.jack_points < 0 and table.unplayed >> JACK & 1:
        kind = 5 + (hand >> JACK & 1)
    elif suit == NO_SUIT:
        kind = 7
    later = ((1 << rules.players - 1 - table.size) - 1) << table.seat + 1
    void = count(table.voids[suit] & (later | later >> rules.players))
    cards = rules.suit_cards[suit]
    return (
        _LENGTH + kind * 6 + min(count(hand & cards), 6) - 1,
        _RIVALS + _unseen(rules, table, hand, cards) * 3 + min(void, 2),
        _ENDS + kind * 12 + _ends_of(rules, table, hand, suit),
    )


@inlined
def of_card(rules: Record, table: Record, hand: int, card: int) -> Rows:
    suit, face = rules.suit[card], 1 << rules.face[card]
    lower = rules.suit_cards[suit] & ((1 << card) - 1)
    higher = rules.suit_cards[suit] & -(2 << card)
    under, over = _unseen(rules, table, hand, lower), _unseen(rules, table, hand, higher)
    power = rules.power[suit if table.led == NO_SUIT else table.led, card]
    twin = table.twice >> card & 1
    if table.faces & face and rules.cancels:
        twin = 3 if power == table.best else 2
    wins = power > table.best and twin < 2
    # Whether it is this hand's highest card that loses the trick.
    ducks = (not wins) & (rules.power[table.led, lowest(hand & higher | 1 << 63)] > table.best)
    kind = 4 * (suit == HEARTS) + (card == QUEEN) + 3 * (card == JACK and rules.jack_points < 0)
    kind += 2 * (_ABOVE_THE_QUEEN >> card & table.unplayed >> QUEEN & 1)
    kind += (kind == 4) * ((over == 0) + 2 * (over > 0) * (under < 2))
    behind = min(rules.players - 1 - table.size, 2)
    neighbours = min(count(hand & lower), 3) * 4 + min(count(hand & higher), 3)
    return (
        _CARD + max(suit - 1, 0) * 15 + rules.rank[card],
        _STANDING + min(under, 7) * 6 + min(over, 5),
        _RISK + ((wins * 3 + behind) * 3 + min(over, 2)) * 5 + _pot(rules, table),
        _ORDER + (wins + 2 * ducks) * 16 + neighbours,
        _TWIN + min(kind, 4) * 4 + twin,
        _STAKE + (kind * 5 + _moon(rules, table)) * 2 + wins,
    )
