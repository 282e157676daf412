"""The operator's view of players and tables, and letting a player back in."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from hearts_events.envelope import Unreadable
from hearts_events.store import layout
from hearts_services.links import public_link
from hearts_services.operating.keyspace import batches, player_of, scan
from hearts_services.players import player_key
from hearts_services.problems import NotFound, Problem
from hearts_services.tables.views import moment, people_at, seat_name
from hearts_services.wiring import Services

LINK_DAYS = 7
_TOLD = "(From the server) The operator has issued a new sign-in for this player."
_PAGE = 1000


class ListedPlayer(Struct, frozen=True):
    id: str
    name: str
    since: datetime


class ListedTable(Struct, frozen=True):
    id: str
    # A table's own status, or "halted".
    status: str
    preset: str | None = None
    hands: int | None = None
    changed: datetime | None = None
    # By seat; None where it is empty.
    names: tuple[str | None, ...] = ()


async def shut_out_others(
    services: Services, player: str, token: str = "", device: str | None = None
) -> None:
    """Leaves only this token and this push device. Whoever stole a token may have added others."""
    await services.players.sign_out_others(player, token)
    await services.notices.shut_out(player, keep=device)
    # Until it was forgotten, the address could still be sent a sign-in link.
    await services.players.sign_out_others(player, token)


async def list_players(services: Services) -> list[ListedPlayer]:
    """Oldest first."""
    ids = {player_of(name) async for name in scan(services.redis, player_key("*"))}
    found = []
    for some in batches(sorted(filter(None, ids)), _PAGE):
        pipe = services.redis.pipeline(transaction=False)
        for player in some:
            pipe.hmget(player_key(player), ["name", "since"])
        for player, (name, since) in zip(some, await pipe.execute(), strict=True):
            if name:
                found.append(ListedPlayer(player, name.decode(), moment(int(since))))
    return sorted(found, key=lambda player: player.since)


async def find_player(services: Services, given: str) -> ListedPlayer:
    """By id, or by a name that only one player has."""
    everyone = await list_players(services)
    found = [it for it in everyone if it.id == given]
    found = found or [it for it in everyone if it.name.casefold() == given.strip().casefold()]
    if not found:
        raise NotFound(f"No player has the id or name {given!r}. See `hearts players`.")
    if len(found) > 1:
        ids = ", ".join(it.id for it in found[:5])
        raise Problem(f"{len(found)} players have that name. Give an id, such as {ids}.")
    return found[0]


async def list_tables(services: Services, player: str | None = None) -> AsyncIterator[ListedTable]:
    """Those where the player has ever sat, or else all. It shows no card and no invitation."""
    async for table_id in _table_ids(services, player):
        listed = ListedTable(table_id, "halted")
        with suppress(Unreadable):
            if stored := await services.store.load(table_id):
                table = stored.table
                names = await services.players.names(people_at([table]))
                seats = tuple(seat_name(it, seat, names) for seat, it in enumerate(table.seats))
                preset, hands = table.rules.preset, len(table.sheet)
                listed = ListedTable(table_id, table.status, preset, hands, moment(table.at), seats)
        yield listed


async def tell_tables(services: Services, player: str) -> int:
    """That someone new may now be playing as them. Returns how many were told."""
    tables = [it for it in await services.projections.tables_of(player) if not it.is_over]
    for table in tables:
        await services.talk.say(table.id, player, _TOLD, from_server=True)
    return len(tables)


async def sign_in_link(services: Services, player: str) -> str:
    path = await services.players.issue_link(player, LINK_DAYS * 24 * 60 * 60)
    return public_link(services.settings, path, _served_at(services))


def _served_at(services: Services) -> str | None:
    """The port of a running `hearts serve` may have been a flag of its own."""
    with suppress(OSError):
        holder = (services.settings.data_dir / "server.lock").read_text(errors="replace")
        if found := re.match(r"the server at (\S+)", holder):
            return found[1]
    return None


async def _table_ids(services: Services, player: str | None) -> AsyncIterator[str]:
    if player:
        for table in await services.projections.ever_at(player):
            yield table
        return
    for index in map(layout.index_key, layout.PARTITIONS):
        start = 0
        while page := await services.redis.lrange(index, start, start + _PAGE - 1):
            start += len(page)
            for table in page:
                yield table.decode()
