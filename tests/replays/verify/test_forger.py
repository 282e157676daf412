"""Someone with the file, but not the server's key."""

import msgspec
import pytest
from msgspec.structs import replace

from hearts_engine import Malformed
from hearts_engine.events import CardPlayed, CardsPassed, HandDealt
from hearts_replays.verify import read_log, verify
from tests.support.logs import (
    SIGNER,
    STRANGER,
    log_of,
    played,
    receipt_at,
    rechained,
    seq_of,
    signed,
)

GAME = played()
LOG = log_of(GAME)
PLAY, PASS, DEAL = seq_of(GAME, CardPlayed, 6), seq_of(GAME, CardsPassed), seq_of(GAME, HandDealt)


def caught(events=LOG.events, *, keys=(), receipts=(), **fields):
    verdict = verify(replace(LOG, events=events, **fields), keys, receipts)
    assert not verdict.sound
    assert not verdict.proved
    return verdict.failures[0].check, verdict.failures[0].seq


def with_event(seq, **fields):
    return [*LOG.events[: seq - 1], replace(LOG.events[seq - 1], **fields), *LOG.events[seq:]]


def test_a_change_to_any_event_is_caught_at_that_event():
    for seq in range(1, len(LOG.events) + 1, 7):
        public = LOG.events[seq - 1].public.replace('"at":18', '"at":17')
        assert caught(with_event(seq, public=public)) == ("chain", seq)


def test_a_changed_hash_is_caught():
    assert caught(with_event(PLAY, hash="0" * 64)) == ("chain", PLAY)


def test_a_dropped_event_is_caught():
    assert caught(LOG.events[: PLAY - 1] + LOG.events[PLAY:]) == ("chain", PLAY)


def test_an_inserted_event_is_caught():
    assert caught(LOG.events[:PLAY] + LOG.events[PLAY - 1 :]) == ("chain", PLAY + 1)


def test_reordered_events_are_caught_even_with_new_hashes():
    events = list(LOG.events)
    events[PLAY - 1], events[PLAY] = events[PLAY], events[PLAY - 1]
    assert caught(events) == caught(rechained(events)) == ("chain", PLAY)


def test_a_chain_rebuilt_around_a_harmless_change_is_not_the_one_that_was_signed():
    public = LOG.events[-1].public.replace('"at":18', '"at":19')
    events = rechained(with_event(len(LOG.events), public=public))
    assert caught(events) == ("head", None)
    assert caught(events, receipt=replace(LOG.receipt, head=events[-1].hash)) == ("signature", None)


def test_a_log_signed_with_the_forgers_own_key_is_caught_only_by_a_pinned_key():
    own = signed(LOG.events, STRANGER)
    assert (verify(own).sound, verify(own).pinned) == (True, False)
    pinned = [SIGNER.public_key]
    assert caught(receipt=own.receipt, keys=pinned)[0] == "signature"
    assert verify(own, pinned).failures[0].check == "signature"


def test_a_key_filed_under_anothers_id_is_caught():
    receipt = replace(signed(LOG.events, STRANGER).receipt, key_id=SIGNER.key_id)
    log = replace(LOG, receipt=receipt, keys={SIGNER.key_id: STRANGER.public_key})
    assert verify(log).failures[0].check == "signature"


def test_openings_swapped_between_events_are_caught():
    assert caught(with_event(PASS, openings=LOG.events[PASS].openings)) == ("commitment", PASS)


@pytest.mark.parametrize("field", ["value", "salt", "seat"])
def test_openings_swapped_between_seats_are_caught(field):
    one, two, *rest = LOG.events[DEAL - 1].openings
    swapped = [replace(a, **{field: getattr(b, field)}) for a, b in ((one, two), (two, one))]
    assert caught(with_event(DEAL, openings=(*swapped, *rest))) == ("commitment", DEAL)


def test_an_opening_given_twice_is_caught():
    assert caught(with_event(PASS, openings=LOG.events[PASS - 1].openings * 2)) == (
        "commitment",
        PASS,
    )


@pytest.mark.parametrize("seq", [DEAL, PASS])
def test_a_finished_hand_with_an_opening_withheld_is_unverifiable(seq):
    assert caught(with_event(seq, openings=LOG.events[seq - 1].openings[:-1])) == ("withheld", seq)


def test_a_cut_tail_is_caught_and_is_valid_as_far_as_it_goes():
    verdict = verify(replace(LOG, events=LOG.events[:50]))
    assert (verdict.failures[0].check, verdict.valid_through) == ("head", 50)
    assert caught([]) == ("chain", 1)


def test_a_tail_cut_back_to_an_old_receipt_is_caught_only_by_a_later_one():
    old = replace(LOG, events=LOG.events[:50], receipt=receipt_at(LOG, 50))
    assert (verify(old).sound, verify(old).valid_through) == (True, 50)
    assert verify(old, receipts=[receipt_at(LOG, 51)]).failures[0].check == "receipt"


def test_events_added_after_the_signed_ones_are_caught():
    assert caught(receipt=receipt_at(LOG, 50)) == ("head", None)


def test_a_repeated_key_is_caught_in_the_file_and_in_an_event():
    text = msgspec.json.encode(LOG).replace(b'{"public":', b'{"public":"{}","public":', 1)
    with pytest.raises(Malformed, match="'public' is given twice"):
        read_log(text)
    public = LOG.events[PLAY - 1].public.replace('"card":', '"card":"AS","card":')
    assert caught(with_event(PLAY, public=public)) == ("chain", PLAY)
    (failure,) = verify(signed(rechained(with_event(PLAY, public=public)))).failures
    assert (failure.check, failure.seq) == ("format", PLAY)
    assert "'card' is given twice" in failure.message


def test_another_tables_receipt_is_caught():
    other = SIGNER.receipt("f" * 16, LOG.receipt.seq, bytes.fromhex(LOG.receipt.head))
    assert caught(receipt=other) == ("signature", None)
    assert caught(receipts=[other]) == ("receipt", None)
    assert "another table" in verify(LOG, receipts=[other]).failures[0].message
    assert caught(receipts=[replace(other, table=LOG.table)]) == ("receipt", None)


def test_a_log_given_another_tables_name_is_caught():
    assert caught(table="f" * 16) == ("chain", 1)
