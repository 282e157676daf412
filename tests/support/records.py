"""Hand records to read: one fixed, and random ones with every optional field."""

import io
import random
from datetime import UTC, datetime, timedelta, timezone
from typing import get_args

import msgspec
from msgspec.structs import replace

from hearts_engine import deal_hand
from hearts_replays.parsing import parse_record
from hearts_replays.reading import Fault, Found, read_records
from hearts_replays.records import Mark, Note, Origin, Variation, record_of
from tests.support.rule_sets import random_play

FRIDAY = """\
Title: Friday at Zoë's
Rules: standard
Hand: 1
Players: Ann, Bo, Cy, Di

Deal Ann: 2C 5C 6C KC 9D 3H 6H QH 3S 6S 7S QS AS
Deal Bo:  8C JC QC 5D TD JD QD KD 8H AH 2S 9S TS
Deal Cy:  7C 9C TC 2D 3D 4D 6D 8D 5H JH KH 4S JS
Deal Di:  3C 4C AC 7D AD 2H 4H 7H 9H TH 5S 8S KS

Pass Ann: 2C QH 6S
Pass Bo:  QC 8H AH
Pass Cy:  8D JH KH
Pass Di:  7D 9H 8S

 1. Bo:  2C 9C AC KC
 2. Di:  KS 3S 2S 4S
 3. Di:  AD 9D KD 3D
 4. Di:  3C 5C 8C QC
 5. Cy:  JS 5S QS TS
 6. Ann: 7S 9S 5H 4H
 7. Bo:  TD 2D 8D 7D
 8. Bo:  QD 4D TH 6C
 9. Bo:  6S 8H KH 8S
10. Ann: 9H QH AH 7H
11. Cy:  6D 4C 6H JD
12. Bo:  5D TC 2H AS
13. Bo:  JC 7C JH 3H

Score: Ann = 15, Bo = 7, Cy = 4, Di = 0
"""

AWKWARD = [
    *("Ann", "ann", "Zoë O'Neil", "Seat 1", "3", "QS", "", " ", "a  b ", "李", "🃏", "Cy, Jr."),
    *("{", "}", "(", ")", "\\", "\\u0041", '"', '"x"', "[by Bo]", ":", ";", "#", ">", "!?"),
    *("\n---\n", "\nRules: pub", "\r", "\t", "\x1b[2J", "\x00", "\x85", "\u2028", "\u202e", "\xa0"),
    *("=1+1", "\ufeff", "♠\ufe0f", "\U000e0001", "Discard", "Moon"),
]


def read(data):
    """What a file with these contents holds: for each hand, its record or its fault."""
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return [item.record if isinstance(item, Found) else item for item in read_records(stream)]


def one(data):
    [record] = read(data)
    assert not isinstance(record, Fault), record
    return record


def finished_record(rules, rng):
    *_, hand = random_play(deal_hand(rules, rng.random(), rng.randint(1, 12)), rng)
    return record_of(hand)


def decorated_record(rules, rng: random.Random):
    """A hand, whole or not and legal or not, with awkward words wherever words can go."""
    states = list(random_play(deal_hand(rules, rng.random(), rng.randint(1, 12)), rng))
    record = record_of(rng.choice((states[-1], rng.choice(states))))
    plays, seats = record.plays, range(rules.players)
    if rng.random() < 0.2:
        plays = tuple(rng.sample(plays, len(plays)))
    passed = [Note(on="pass", number=seat) for seat, cards in enumerate(record.passes) if cards]
    extras = {
        "names": rng.choice(([_words(rng) for _ in seats], [f"Player {seat}" for seat in seats])),
        "tags": {tag: _words(rng) for tag in ("title", "date", "rules", "my-tag")},
        "seat": rng.choice(seats),
        "winks": rng.sample(seats, 2),
        "scores": [rng.randint(-50, 99) for _ in seats],
        "times": [_time(rng) for _ in plays],
        "origins": rng.choices(get_args(Origin), k=len(plays)),
        "notes": _notes(rng, rules, 1, len(plays), record.discard, passed),
        "variations": _variations(rng, rules, 1, len(plays), depth=3),
        "analysis": {"costs": [0.1, None], _words(rng): True},
        "extra": {rng.choice(("source", "deal", "play")): _words(rng)},
    }
    chosen = {field: value for field, value in extras.items() if rng.random() < 0.7}
    return parse_record(msgspec.to_builtins(replace(record, plays=plays, **chosen)))


def _words(rng):
    return "".join(rng.choices(AWKWARD, k=rng.choice((1, 1, 3))))


def _time(rng):
    zone = rng.choice((UTC, UTC, timezone(timedelta(hours=-3.5))))
    later = timedelta(seconds=rng.randint(0, 99), microseconds=rng.choice((0, 0, 0, 250)))
    return datetime(2026, 3, 1, tzinfo=zone) + later


def _byline(rng):
    return {"author": rng.choice((None, _words(rng))), "at": rng.choice((None, _time(rng)))}


def _notes(rng, rules, first, last, discard, more=()):
    places = [Note(), *more, *([Note(on="discard")] if discard else [])]
    for play in rng.choices(range(first, last + 1), k=2) if last else ():
        trick = (play - 1) // rules.players + 1
        places += [Note(on="play", number=play), Note(on="trick", number=trick)]
    return [
        replace(
            place,
            mark=rng.choice((None, rng.choice(get_args(Mark)))),
            **rng.choice(({}, {"text": _words(rng), **_byline(rng)})),
        )
        for place in rng.choices(places, k=rng.randint(0, 8))
    ]


def _variations(rng, rules, first, last, depth):
    variations = []
    for _ in range(rng.randint(0, depth)):
        play, length = rng.randint(first, last + 1), rng.randint(1, 9)
        discard = rng.sample(rules.deck, rng.choice((0, 1))) if rules.kitty == "exchange" else []
        end = play + length - 1
        variation = Variation(
            play=play,
            plays=rng.choices(rules.deck, k=length),
            discard=discard,
            moon=rng.choice((None, None, "add")),
            notes=_notes(rng, rules, play, end, discard),
            variations=_variations(rng, rules, play, end, depth - 1),
            **_byline(rng),
        )
        variations.append(variation)
    return variations
