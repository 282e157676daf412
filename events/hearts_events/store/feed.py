"""Each partition's feed of changes, and waiting on it for one table."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from redis.exceptions import RedisError

from hearts_events.store import layout
from hearts_events.store.connection import Client

START = "0-0"
_BLOCK_MILLISECONDS = 2000
_BATCH = 256
_RETRY_SECONDS = 0.25


class Change(NamedTuple):
    position: str
    table: str
    # Of the first new event; 0 for a change outside the chain.
    seq: int


async def next_changes(redis: Client, partition: str, after: str) -> list[Change]:
    """In order. Empty if there was none for a couple of seconds."""
    streams = await redis.xread(
        {layout.feed_key(partition): after}, count=_BATCH, block=_BLOCK_MILLISECONDS
    )
    return [
        Change(position.decode(), fields[b"table"].decode(), int(fields[b"seq"]))
        for _, rows in streams
        for position, fields in rows
    ]


async def feed_end(redis: Client, partition: str) -> str:
    rows = await redis.xrevrange(layout.feed_key(partition), count=1)
    return str(rows[0][0].decode()) if rows else START


async def announce(redis: Client, table: str) -> None:
    """Wakes the table's watchers for something that is no event, such as table talk."""
    await redis.xadd(layout.feed_key(layout.partition_of(table)), {"table": table, "seq": 0})


class Bell:
    """An `asyncio.Event` with a timeout, for one waiter, in less memory."""

    __slots__ = ("_has_rung", "_waiter")

    def __init__(self) -> None:
        self._has_rung = False
        self._waiter: asyncio.Future[None] | None = None

    def ring(self) -> None:
        self._has_rung = True
        self._release()

    async def wait(self, seconds: float) -> bool:
        """Whether it has rung since the last wait, or does within so long."""
        if not self._has_rung:
            loop = asyncio.get_running_loop()
            self._waiter, timer = loop.create_future(), loop.call_later(seconds, self._release)
            try:
                await self._waiter
            finally:
                timer.cancel()
        has_rung, self._has_rung = self._has_rung, False
        return has_rung

    def _release(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


class Watcher:
    """However many wait, it reads each partition's feed on one connection."""

    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._waiting: dict[str, set[Bell]] = {}
        self._readers: dict[str, asyncio.Task[None]] = {}
        self.is_closed = False

    @contextmanager
    def watching(self, table: str) -> Iterator[Bell]:
        """A bell that rings whenever the table may have changed."""
        partition = layout.partition_of(table)
        if partition not in self._readers and not self.is_closed:
            self._readers[partition] = asyncio.create_task(self._read(partition))
        changed = Bell()
        self._waiting.setdefault(table, set()).add(changed)
        try:
            yield changed
        finally:
            self._waiting[table].discard(changed)
            if not self._waiting[table]:
                del self._waiting[table]

    def close(self) -> None:
        """Wakes everyone who waits, so that they can see `is_closed` and leave."""
        self.is_closed = True
        for reader in self._readers.values():
            reader.cancel()
        for table in self._waiting:
            self._wake(table)

    async def _read(self, partition: str) -> None:
        while not self.is_closed:
            try:
                position = await feed_end(self._redis, partition)
                # Whatever came before this position was not seen.
                for table in self._waiting:
                    if layout.partition_of(table) == partition:
                        self._wake(table)
                while not self.is_closed:
                    for change in await next_changes(self._redis, partition, position):
                        position = change.position
                        self._wake(change.table)
            except RedisError:
                await asyncio.sleep(_RETRY_SECONDS)

    def _wake(self, table: str) -> None:
        for changed in self._waiting.get(table, ()):
            changed.ring()
