"""Seeds, and the shuffle that anyone can repeat from them. docs/format.md specifies both."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from hearts_engine.cards import SUITS, Cards, Suit

# Enough for the longest game, with some to spare for hands that are dealt again.
CHAIN_LENGTH = 256
_WORD_BYTES = 4


def tagged_hash(tag: str, *parts: bytes | str | int) -> bytes:
    """SHA-256 of the tag and the parts, each after its length. A number goes in as its digits."""
    digest = hashlib.sha256()
    for part in (f"hearts/{tag}", *parts):
        data = part if isinstance(part, bytes) else str(part).encode()
        digest.update(len(data).to_bytes(4) + data)
    return digest.digest()


def earlier_seed(seed: str) -> str:
    """The seed of the deal before; from the first deal's, the chain's commitment."""
    return tagged_hash("seed", seed).hex()


class SeedChain(NamedTuple):
    """Seeds that are used in reverse, so that showing one shows nothing of the next."""

    root: str

    @property
    def commitment(self) -> str:
        return self.seed(0)

    def seed(self, place: int) -> str:
        """The seed of the chain's first deal is at place 1."""
        if not 0 <= place <= CHAIN_LENGTH:
            raise ValueError(f"A chain has {CHAIN_LENGTH} seeds.")
        seed = earlier_seed(self.root)
        for _ in range(CHAIN_LENGTH - place):
            seed = earlier_seed(seed)
        return seed


def shuffle(
    deck: Cards, table: str, deal: int, seed: str, nonces: Sequence[str] = ()
) -> tuple[Cards, Suit]:
    """The deck in its shuffled order, and the suit that is cut."""
    words = _words(tagged_hash("deal", table, deal, seed, *nonces))
    cards = list(deck)
    for last in range(len(cards) - 1, 0, -1):
        other = _below(last + 1, words)
        cards[last], cards[other] = cards[other], cards[last]
    return tuple(cards), SUITS[_below(len(SUITS), words)]


def _words(key: bytes) -> Iterator[int]:
    for number in count():
        block = tagged_hash("draw", key, number)
        for start in range(0, len(block), _WORD_BYTES):
            yield int.from_bytes(block[start : start + _WORD_BYTES])


def _below(limit: int, words: Iterator[int]) -> int:
    # Words past the last whole multiple of the limit would favour the low numbers.
    fair = 256**_WORD_BYTES // limit * limit
    return next(word for word in words if word < fair) % limit
