"""Each partition's feed of changes, and waiting on it for one table."""

import asyncio
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from redis.exceptions import RedisError

from hearts_events.store import layout
from hearts_events.store.cluster import Cluster
from hearts_events.store.connection import Client

START = "0-0"
# For a change that is not known to be of any one event.
ANY_SEQ = math.inf
_BLOCK_MILLISECONDS = 2000
_BATCH = 256
_RETRY_SECONDS = 0.25
# Too short for anyone to notice, and under load one read then serves many changes.
_GATHER_SECONDS = 0.01


class Change(NamedTuple):
    position: str
    table: str
    # Of the first new event; 0 for a change outside the chain.
    seq: int


async def next_changes(redis: Client, positions: Mapping[str, str]) -> list[Change]:
    """Those after each partition's position, in order. Empty if none came for a while."""
    feeds = {layout.feed_key(partition): after for partition, after in positions.items()}
    streams = await redis.xread(feeds, count=_BATCH, block=_BLOCK_MILLISECONDS)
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

    __slots__ = ("_seq", "_waiter")

    def __init__(self) -> None:
        self._seq: float | None = None
        self._waiter: asyncio.Future[None] | None = None

    def ring(self, seq: float) -> None:
        self._seq = max(seq, self._seq or 0)
        self._release()

    async def wait(self, seconds: float) -> float | None:
        """The highest `seq` that it has rung for since the last wait, or does within so long."""
        if self._seq is None:
            loop = asyncio.get_running_loop()
            self._waiter, timer = loop.create_future(), loop.call_later(seconds, self._release)
            try:
                await self._waiter
            finally:
                timer.cancel()
        seq, self._seq = self._seq, None
        return seq

    def _release(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


class Watcher:
    """However many wait, it reads the feeds on one connection; on a cluster, one a partition."""

    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._waiting: dict[str, set[Bell]] = {}
        self._readers: dict[str, asyncio.Task[None]] = {}
        self.is_closed = False

    @contextmanager
    def watching(self, table: str) -> Iterator[Bell]:
        """A bell that rings whenever the table may have changed, with the change's `seq`."""
        is_cluster = isinstance(self._redis, Cluster)
        partitions = layout.partition_of(table) if is_cluster else layout.PARTITIONS
        if partitions not in self._readers and not self.is_closed:
            self._readers[partitions] = asyncio.create_task(self._read(partitions))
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
            self._wake(table, ANY_SEQ)

    async def _read(self, partitions: str) -> None:
        while not self.is_closed:
            try:
                positions = {each: await feed_end(self._redis, each) for each in partitions}
                # Whatever came before these positions was not seen.
                for table in self._waiting:
                    if layout.partition_of(table) in partitions:
                        self._wake(table, ANY_SEQ)
                while not self.is_closed:
                    for change in await next_changes(self._redis, positions):
                        positions[layout.partition_of(change.table)] = change.position
                        self._wake(change.table, change.seq or ANY_SEQ)
                    await asyncio.sleep(_GATHER_SECONDS)
            except RedisError:
                await asyncio.sleep(_RETRY_SECONDS)

    def _wake(self, table: str, seq: float) -> None:
        for changed in self._waiting.get(table, ()):
            changed.ring(seq)
