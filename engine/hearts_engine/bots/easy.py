"""The `easy` bot: a careful beginner's habits, in plain Python. It never tries for the moon."""

from msgspec.structs import replace

from hearts_engine.cards import JACK, QUEEN, Card, Cards, Seat, is_penalty, rank_of, without
from hearts_engine.hand import Trick
from hearts_engine.moves import Discard, Move, Pass, Play
from hearts_engine.tricks import suit_led, trick_winner
from hearts_engine.view import View

_ABOVE_THE_QUEEN = ("KS", "AS")
# With this many spades below her, the queen is seldom forced out.
_GUARDS = 4


def easy_move(view: View) -> Move:
    unseen = _unseen(view)
    if view.phase == "playing":
        return Play(_play(view, unseen))
    worst_first = sorted(view.legal, key=lambda card: -_danger(view, unseen, card))
    if view.phase == "passing":
        return Pass(tuple(worst_first[: view.choose]))
    # A discard scores against the one who makes it.
    cheapest_first = sorted(worst_first, key=lambda card: view.rules.worth((card,)))
    return Discard(tuple(cheapest_first[: view.choose]))


def _play(view: View, unseen: Cards) -> Card:
    trick = view.trick
    assert trick is not None
    if suit_led(trick, view.rules) is None:
        return min(view.legal, key=lambda card: _risk_of_leading(view, unseen, card))
    return min(view.legal, key=lambda card: _cost_of_following(view, unseen, trick, card))


def _risk_of_leading(view: View, unseen: Cards, card: Card) -> float:
    rules = view.rules
    suit, rank = rules.suit(card), _rank(view, card)
    if suit is None:
        return 0.5
    rivals = [_rank(view, other) for other in unseen if rules.suit(other) == suit]
    # The share of the suit that can duck under this card. If nobody can follow, it wins.
    risk = sum(rival < rank for rival in rivals) / len(rivals) if rivals else 2
    risk += 0.03 * _length(view, suit)
    if card in (QUEEN, JACK) and rules.worth((card,)):
        return risk + 2
    if suit == "S" and QUEEN in unseen + view.cards:
        exposed = any(held in view.cards for held in (QUEEN, *_ABOVE_THE_QUEEN))
        return risk + (1 if card in _ABOVE_THE_QUEEN else 0.3 if exposed else -0.4)
    return risk


def _cost_of_following(view: View, unseen: Cards, trick: Trick, card: Card) -> tuple[float, float]:
    """The points that this card is likely to bring its side, then how much it is worth keeping."""
    rules = view.rules
    trick = replace(trick, cards=(*trick.cards, card))
    winner = trick_winner(trick, rules, view.trump)
    points: float = rules.worth(view.held + trick.cards)
    keep = -_danger(view, unseen, card)
    if winner is None:
        return 0, keep
    if _moon_is_near(view):
        spoilt = any(map(rules.penalty, view.held + trick.cards))
        if spoilt and not _same_side(view, winner, _sole_taker(view)):
            return -1, keep
        # High cards are kept back to stop it with.
        return 0, _rank(view, card)
    if not _same_side(view, winner, view.seat):
        # Of penalties, only the queen is worth giving before a dangerous card.
        return -rules.worth((card,)) if card in (QUEEN, JACK) else 0, keep
    if winner == view.seat and len(trick.cards) < rules.players:
        points += _still_to_come(view, unseen, card)
    return points, keep


def _still_to_come(view: View, unseen: Cards, card: Card) -> float:
    """A guess at what later players will add to a trick that this card is winning."""
    rules = view.rules
    if not view.tricks and not rules.first_trick_points:
        return 0
    if card in _ABOVE_THE_QUEEN and QUEEN in unseen:
        return rules.queen_points / 2
    rivals = [other for other in unseen if rules.suit(other) == rules.suit(card)]
    if len(rivals) > 1.5 * rules.players and rules.suit(card) != "H":
        return 0.1
    # Others may be out of the suit, so leave them room to win it.
    return 0.1 * _rank(view, card)


def _danger(view: View, unseen: Cards, card: Card) -> float:
    """How much this seat would like to be rid of the card."""
    rules = view.rules
    suit, rank = rules.suit(card), _rank(view, card)
    if suit is None:
        return -1
    if card == JACK and rules.jack_points:
        return 3 * rules.jack_points
    if suit == "S" and QUEEN in unseen + view.cards:
        guards = sum(rules.suit(held) == "S" and _rank(view, held) < 12 for held in view.cards)
        if rank < 12:
            return rank / 2 + 8 * (suit == view.trump)
        if guards < _GUARDS or view.phase == "playing":
            return 40 if card == QUEEN else 16 + rank
    extra = 4 if suit == view.trump else 2 if suit == "H" else 0
    return rank + extra - 0.7 * _length(view, suit)


def _moon_is_near(view: View) -> bool:
    taker = _sole_taker(view)
    if view.rules.moon == "off" or taker is None or _same_side(view, taker, view.seat):
        return False
    taken = [card for cards in view.taken for card in cards if is_penalty(card)]
    # Anyone can be landed with the queen. It is the hearts as well that look deliberate.
    share = 0.3 if QUEEN in taken else 0.5
    return len(taken) >= share * sum(map(is_penalty, view.rules.deck))


def _sole_taker(view: View) -> Seat | None:
    takers = [seat for seat, cards in enumerate(view.taken) if any(map(view.rules.penalty, cards))]
    alone = takers and all(_same_side(view, seat, takers[0]) for seat in takers)
    return takers[0] if alone else None


def _same_side(view: View, one: Seat | None, other: Seat | None) -> bool:
    return any(one in side and other in side for side in view.rules.sides)


def _unseen(view: View) -> Cards:
    on_table = view.held + (view.trick.cards if view.trick else ())
    return without(view.rules.deck, sum(view.taken, view.cards + on_table))


def _length(view: View, suit: str) -> int:
    return sum(view.rules.suit(card) == suit for card in view.cards)


def _rank(view: View, card: Card) -> int:
    return rank_of(view.rules.face(card) or "0")
