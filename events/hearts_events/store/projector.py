"""Keeping one partition's projections up with its feed, and building them afresh."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from hearts_events.envelope import Unreadable
from hearts_events.store import layout
from hearts_events.store.connection import script
from hearts_events.store.feed import feed_end, next_changes
from hearts_events.store.rows import NAMES, VERSION, Row, halted_rows, merged, table_rows
from hearts_events.store.stored import Stored
from hearts_events.store.tables import TableStore

# Live streams read the feed too, and may be a little behind.
_KEEP_MILLISECONDS = 60_000
_LOCK_SECONDS = 8
_PAGE = 16

_log = logging.getLogger(__name__)


class _Batch(NamedTuple):
    rows: list[Row]
    # The entries that the rows rest on: a stream, an id in it, and that entry's second field.
    sources: list[tuple[str, str, bytes | int]]


class Projector:
    """Any number may work on one partition: only one of them can advance its checkpoint."""

    def __init__(self, store: TableStore, partition: str) -> None:
        self._store, self._redis, self._partition = store, store.redis, partition
        self._meta, self._lock = self._key("meta"), self._key("rebuilding")
        self._feed = layout.feed_key(partition)
        self._project, self._switch = script(self._redis, "project"), script(self._redis, "switch")

    async def advance(self) -> list[Row]:
        """Projects the next batch of changes, waiting a little for one. Returns what it wrote."""
        checkpoint, version = await self._redis.hmget(self._meta, "checkpoint", "version")
        if checkpoint is None or version != VERSION.encode():
            await self._try_rebuild()
            return []
        changes = await next_changes(self._redis, {self._partition: checkpoint})
        if not changes:
            return []
        since = {change.table: change.seq for change in reversed(changes) if change.seq}
        batch, last = await self._batch(self._store.load, since), changes[-1]
        batch.sources.append((self._feed, last.position, last.seq))
        trim_below = max(0, int(last.position.partition("-")[0]) - _KEEP_MILLISECONDS)
        written = await self._write(batch, "", checkpoint.decode(), last.position, trim_below)
        return batch.rows if written else []

    async def rebuild(self) -> int:
        """Builds the projections from the events, while play goes on. Returns how many tables."""
        while (count := await self._try_rebuild()) is None:
            pass
        return count

    async def _try_rebuild(self) -> int | None:
        holder = secrets.token_hex(8)
        if not await self._redis.set(self._lock, holder, nx=True, ex=_LOCK_SECONDS):
            await asyncio.sleep(0.2)
            return None
        count = await self._refill(holder)
        if count is None and await self._redis.get(self._lock) == holder.encode():
            await self._redis.delete(self._lock)
        return count

    async def _refill(self, holder: str) -> int | None:
        # The new keys have a checkpoint of their own, which shuts out an earlier rebuild that is
        # still running, and shows if a failover has dropped a page.
        progress = self._key("next:meta")
        await self._redis.hset(progress, "checkpoint", f"{holder}:0")
        await self._redis.unlink(*(self._key(f"next:{name}") for name in NAMES))
        checkpoint, count = await feed_end(self._redis, self._partition), 0
        index = layout.index_key(self._partition)
        while page := await self._redis.lrange(index, count, count + _PAGE - 1):
            batch = await self._batch(self._store.replay, {table.decode(): 1 for table in page})
            if await self._redis.getex(self._lock, ex=_LOCK_SECONDS) != holder.encode():
                return None
            before, count = count, count + len(page)
            if not await self._write(batch, "next:", f"{holder}:{before}", f"{holder}:{count}"):
                return None
        pairs = [self._key(prefix + name) for name in NAMES for prefix in ("", "next:")]
        keys = [self._meta, self._lock, progress, *pairs]
        switched = await self._switch(keys, [holder, f"{holder}:{count}", checkpoint, VERSION])
        return count if switched else None

    async def _batch(
        self, load: Callable[[str], Awaitable[Stored | None]], since: dict[str, int]
    ) -> _Batch:
        batch = _Batch([], [])

        async def add(table: str) -> None:
            try:
                if stored := await load(table):
                    batch.rows.extend(table_rows(stored, since[table]))
                    events = layout.table_key(table, "events")
                    batch.sources.append((events, f"{stored.table.version}-0", stored.head))
                    return
                reason = "Its events are missing."
            except Unreadable as fault:
                reason = str(fault)
            _log.error("Table %s is halted. %s", table, reason)
            batch.rows.extend(halted_rows(table, reason))

        await asyncio.gather(*map(add, since))
        return batch

    async def _write(
        self, batch: _Batch, prefix: str, old: str, new: str, trim_below: int = 0
    ) -> bool:
        keys = [self._key(f"{prefix}meta"), self._feed, self._lock]
        places = {name: place for place, name in enumerate(NAMES, len(keys) + 1)}
        keys += [self._key(prefix + name) for name in NAMES]
        arguments: list[str | bytes | int] = [old, new, trim_below, len(batch.sources)]
        for stream, entry, field in batch.sources:
            keys.append(stream)
            arguments += [len(keys), entry, field]
        for row in merged(batch.rows):
            arguments += [row.command, places[row.projection], len(row.arguments), *row.arguments]
        return bool(await self._project(keys, arguments))

    def _key(self, name: str) -> str:
        return layout.projection_key(self._partition, name)
