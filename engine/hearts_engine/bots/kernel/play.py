"""A hand from pass to score, one card at a time. A pass of three is three steps."""

from hearts_engine.bots.kernel.compiler import inlined, inner
from hearts_engine.bots.kernel.layout import (
    ALL_CLUBS,
    ALL_HEARTS,
    BLANKS,
    DISCARDING,
    EVERYTHING,
    FINISHED,
    JACK,
    KITTY,
    NO_SUIT,
    NOBODY,
    PASSING,
    PLAYING,
    QUEEN,
    Record,
)
from hearts_engine.bots.kernel.machine import lowest
from hearts_engine.bots.kernel.tricks import add_to_pot, lay, next_seat, take_pot


@inlined
def give(table: Record, seat: int, card: int) -> None:
    table.copies[seat, card] += 1
    table.hands[seat] |= 1 << card


@inlined
def remove(table: Record, seat: int, card: int) -> None:
    table.copies[seat, card] -= 1
    table.hands[seat] &= ~((table.copies[seat, card] == 0) << card)


@inlined
def _keep(cards: int, wanted: int) -> int:
    """A rule that would leave no card is skipped."""
    return cards & wanted if cards & wanted else cards


@inlined
def legal(rules: Record, table: Record, hand: int) -> int:
    """What the seat on turn could choose, if it held this hand."""
    if table.phase != PLAYING:
        return _keep(hand, ~table.kept)
    leading = table.led == NO_SUIT
    cards = _keep(hand, ~rules.barred_leads if leading else rules.suit_cards[table.led])
    if table.tricks == 0:
        if table.size == 0:
            cards = _keep(_keep(hand, table.opening), ~rules.barred_leads)
        cards = _keep(cards, ~rules.barred_first)
    if leading and not table.broken and hand & rules.spare_leads:
        cards = _keep(cards, ~ALL_HEARTS)
    return cards


@inner
def begin(rules: Record, table: Record, last_to_pass: int) -> None:
    """Start a hand that has been dealt."""
    if rules.pass_offset:
        table.phase, table.due = PASSING, rules.pass_count
        table.seat = table.leader = next_seat(rules, last_to_pass)
    else:
        _open(rules, table)


@inlined
def step(rules: Record, table: Record, card: int) -> None:
    """The seat on turn passes, discards or plays a card."""
    remove(table, table.seat, card)
    if table.phase != PLAYING:
        _set_aside(rules, table, card)
        return
    lay(rules, table, card)
    if table.size == 0 and (table.due or not table.hands[table.seat] & ~BLANKS):
        _before_lead(rules, table)


@inner
def _set_aside(rules: Record, table: Record, card: int) -> None:
    table.due -= 1
    if table.phase == DISCARDING:
        give(table, KITTY, card)
        if not table.due:
            table.phase = PLAYING
            _before_lead(rules, table)
        return
    table.passes[table.seat, table.due] = card
    if table.due:
        return
    table.seat = next_seat(rules, table.seat)
    if table.seat != table.leader:
        table.due = rules.pass_count
        return
    for seat in range(rules.players):
        for place in range(rules.pass_count):
            receiver = (seat + rules.pass_offset) % rules.players
            give(table, receiver, int(table.passes[seat, place]))
    _open(rules, table)


@inner
def _open(rules: Record, table: Record) -> None:
    in_hands = 0
    for seat in range(rules.players):
        in_hands |= table.hands[seat]
    opening = in_hands & rules.opening_card
    clubs = in_hands & ALL_CLUBS
    if not opening:
        face = rules.face[lowest(clubs) & 63]
        while clubs and rules.face[lowest(clubs)] == face:
            opening |= clubs & -clubs
            clubs &= clubs - 1
    if rules.opens_freely or not opening:
        opening = EVERYTHING
    seat = rules.left_of_dealer
    while not table.hands[seat] & opening:
        seat = next_seat(rules, seat)
    table.phase, table.seat, table.leader = PLAYING, seat, seat
    table.opening = ALL_CLUBS if rules.opens_any_club else opening
    _before_lead(rules, table)


@inner
def _before_lead(rules: Record, table: Record) -> None:
    seat = table.seat
    if table.hands[seat] and table.due:
        while table.hands[KITTY]:
            card = lowest(table.hands[KITTY])
            remove(table, KITTY, card)
            give(table, seat, card)
        # The jack is barred only while there are enough other cards.
        enough = table.copies[seat, JACK] <= rules.cards_each - table.tricks
        table.phase, table.kept = DISCARDING, rules.kept_from_kitty * enough
    elif not table.hands[seat] & ~rules.barred_leads:
        # The cards have run out, or the leader has only jokers and takes the rest.
        for other in range(rules.players):
            _sweep(rules, table, other)
        take_pot(rules, table, seat)
        _sweep(rules, table, KITTY)
        take_pot(rules, table, seat if table.kitty_taker == NOBODY else table.kitty_taker)
        table.phase = FINISHED


@inlined
def _sweep(rules: Record, table: Record, seat: int) -> None:
    while table.hands[seat]:
        card = lowest(table.hands[seat])
        remove(table, seat, card)
        add_to_pot(rules, table, card)


@inlined
def is_settled(rules: Record, table: Record) -> bool:
    """The score is known, though there may be cards left to play."""
    return bool(table.phase == FINISHED or not (table.unplayed | table.pot) & rules.scoring)


@inlined
def shooter(rules: Record, table: Record) -> int:
    """The side that shot the moon in a settled hand."""
    alone = rules.has_moon and not table.takers & (table.takers - 1)
    return int(lowest(table.takers)) if alone else NOBODY


@inner
def score(rules: Record, table: Record, side: int) -> int:
    """Of a settled hand. Where the shooter has the choice, the moon is added."""
    won, twice, points = table.won[side], table.won_twice[side], int(table.penalty[side])
    queens = (won >> QUEEN & 1) + (twice >> QUEEN & 1)
    if shooter(rules, table) != NOBODY:
        points = -points if rules.subtracts else rules.total - points
    elif 0 < rules.easy_queens <= queens and not rules.easy_hearts & ~won:
        points = -(rules.total // 2)
    elif not won:
        points = rules.no_trick_points
    return int(points + ((won >> JACK & 1) + (twice >> JACK & 1)) * rules.jack_points)
