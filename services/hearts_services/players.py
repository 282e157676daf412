"""Players: a name and some tokens each, in a key that can be deleted. Events hold only the id."""

import hashlib
import re
import secrets
import time
import unicodedata
from collections.abc import Iterable

from hearts_events.store.connection import Client
from hearts_services.problems import NotSignedIn, Problem

LONGEST_NAME = 64
ERASED = "Former player"
_TOKEN = re.compile(r"([0-9a-f]{16})\.[0-9a-f]{48}")
# Another process's change of a name shows after this long at most.
_NAME_SECONDS = 60
_MOST_NAMES = 100_000
# These would reorder the text that follows a name.
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def player_key(player: str) -> str:
    return f"hearts:player:{{{player}}}"


class Players:
    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._names: dict[str, tuple[str, float]] = {}

    async def sign_up(self, name: str) -> tuple[str, str]:
        """A new player's id, and a token."""
        player = secrets.token_hex(8)
        token = f"{player}.{secrets.token_hex(24)}"
        now = int(time.time())
        fields = {"name": clean_name(name), "since": now, _token_field(token): now}
        await self._redis.hset(player_key(player), mapping=fields)
        return player, token

    async def identify(self, token: str) -> str:
        """Whose token it is."""
        found = _TOKEN.fullmatch(token)
        if not found or not await self._redis.hexists(player_key(found[1]), _token_field(token)):
            raise NotSignedIn("That token is not known here. It may have been revoked.")
        return found[1]

    async def rename(self, player: str, name: str) -> None:
        await self._redis.hset(player_key(player), "name", clean_name(name))
        self._names.pop(player, None)

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        now = time.monotonic()
        known = {player: self._names.get(player, ("", 0.0)) for player in players}
        if stale := [player for player, (_, until) in known.items() if until <= now]:
            pipe = self._redis.pipeline(transaction=False)
            for player in stale:
                pipe.hget(player_key(player), "name")
            found = await pipe.execute()
            if len(self._names) > _MOST_NAMES:
                self._names.clear()
            for player, name in zip(stale, found, strict=True):
                entry = (name.decode() if name else ERASED, now + _NAME_SECONDS)
                known[player] = self._names[player] = entry
        return {player: name for player, (name, _) in known.items()}


def clean_name(given: str) -> str:
    name = given.strip()
    if any(map(_is_control, name)):
        raise Problem("A name must be one line, with no control characters.")
    if len(name) > LONGEST_NAME:
        raise Problem(f"A name can have {LONGEST_NAME} characters at most.")
    if not any(unicodedata.category(char)[0] in "LNPS" for char in name):
        raise Problem("A name cannot be empty.")
    return name


def _is_control(char: str) -> bool:
    return (
        unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(char) in _REORDERING
    )


def _token_field(token: str) -> str:
    # A token is random and long, so a slow hash would add nothing.
    return "token:" + hashlib.sha256(token.encode()).hexdigest()
