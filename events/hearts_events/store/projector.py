"""Keeping one partition's projections up with its feed, and building them afresh."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterable

from hearts_events.envelope import Unreadable
from hearts_events.store import layout
from hearts_events.store.connection import script
from hearts_events.store.feed import feed_end, next_changes
from hearts_events.store.rows import NAMES, VERSION, Row, halted_rows, table_rows
from hearts_events.store.stored import Stored
from hearts_events.store.tables import TableStore

# Live streams read the feed too, and may be a little behind.
_KEEP_MILLISECONDS = 60_000
_LOCK_SECONDS = 8
_PAGE = 16

_log = logging.getLogger(__name__)


class Projector:
    """Any number may work on one partition: only one of them can advance its checkpoint."""

    def __init__(self, store: TableStore, partition: str) -> None:
        self._store, self._redis, self._partition = store, store.redis, partition
        self._meta, self._lock = self._key("meta"), self._key("rebuilding")
        self._project, self._switch = script(self._redis, "project"), script(self._redis, "switch")

    async def advance(self) -> list[Row]:
        """Projects the next batch of changes, waiting a little for one. Returns what it wrote."""
        checkpoint, version = await self._redis.hmget(self._meta, "checkpoint", "version")
        if checkpoint is None or version != VERSION.encode():
            await self._try_rebuild()
            return []
        changes = await next_changes(self._redis, self._partition, checkpoint)
        if not changes:
            return []
        since = {change.table: change.seq for change in reversed(changes) if change.seq}
        rows = await self._rows(self._store.load, since)
        end = changes[-1].position
        trim_below = max(0, int(end.partition("-")[0]) - _KEEP_MILLISECONDS)
        keys = [self._meta, layout.feed_key(self._partition), self._lock]
        arguments: list[str | bytes | int] = [checkpoint, end, trim_below]
        for row in rows:
            place = len(keys) + 1 + NAMES.index(row.projection)
            arguments += [row.command, place, len(row.arguments), *row.arguments]
        return rows if await self._project([*keys, *map(self._key, NAMES)], arguments) else []

    async def rebuild(self) -> int:
        """Builds the projections from the events, while play goes on. Returns how many tables."""
        while (count := await self._try_rebuild()) is None:
            pass
        return count

    async def _try_rebuild(self) -> int | None:
        holder = secrets.token_hex(8).encode()
        if not await self._redis.set(self._lock, holder, nx=True, ex=_LOCK_SECONDS):
            await asyncio.sleep(0.2)
            return None
        await self._redis.unlink(*(self._key(f"next:{name}") for name in NAMES))
        checkpoint, count = await feed_end(self._redis, self._partition), 0
        index = layout.index_key(self._partition)
        while page := await self._redis.lrange(index, count, count + _PAGE - 1):
            rows = await self._rows(self._store.replay, {table.decode(): 1 for table in page})
            if await self._redis.getex(self._lock, ex=_LOCK_SECONDS) != holder:
                return None
            pipe = self._redis.pipeline(transaction=False)
            for row in rows:
                key = self._key(f"next:{row.projection}")
                pipe.execute_command(row.command, key, *row.arguments)
            await pipe.execute()
            count += len(page)
        pairs = [self._key(prefix + name) for name in NAMES for prefix in ("", "next:")]
        keys = [self._meta, self._lock, *pairs]
        return count if await self._switch(keys, [holder, checkpoint, VERSION]) else None

    async def _rows(
        self, load: Callable[[str], Awaitable[Stored | None]], since: dict[str, int]
    ) -> list[Row]:
        async def rows_of(table: str) -> Iterable[Row]:
            try:
                if stored := await load(table):
                    return table_rows(stored, since[table])
                reason = "Its events are missing."
            except Unreadable as fault:
                reason = str(fault)
            _log.error("Table %s is halted. %s", table, reason)
            return halted_rows(table, reason)

        return [row for rows in await asyncio.gather(*map(rows_of, since)) for row in rows]

    def _key(self, name: str) -> str:
        return layout.projection_key(self._partition, name)
