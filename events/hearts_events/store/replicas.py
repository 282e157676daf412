"""Clients whose writes return only once replicas have them on disk.

WAITAOF covers only what its own connection has written, and a repeated command writes nothing.
So each write is followed by a mark on the same node and a wait for that mark: a replica that
has the mark has all that came before it.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline as PlainPipeline
from redis.exceptions import RedisError

from hearts_events.store.cluster import Cluster, Pipeline, cluster_errors

# From before the write. A failover takes longer, so the mark cannot land on a new primary.
WAIT_SECONDS = 2
# A replica reports before it syncs, and again only when asked or a second later. So keep asking.
_ASK_MILLISECONDS = (2, 5, 10, 20, 50)
_TAG = re.compile(r"[^{]*\{([^}]+)\}")

Command = Sequence[Any]


class NotReplicated(RedisError):
    """The write may have been made, but a failover could still undo it."""


async def wait_for_replicas(redis: "_Waiting", count: int) -> None:
    names = await redis.execute_command("COMMAND LIST", "FILTERBY", "ACLCAT", "write")
    redis.writes = frozenset(_text(name).upper() for name in names)
    redis.replicas = count


class _Waiting:
    replicas = 0
    writes: frozenset[str] = frozenset()

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        async with self.replicated([args]):
            return await super().execute_command(*args, **options)  # type: ignore[misc]

    @asynccontextmanager
    async def replicated(self, commands: Sequence[Command]) -> AsyncIterator[None]:
        """Around the sending of the commands."""
        deadline = asyncio.get_running_loop().time() + WAIT_SECONDS
        marks = {self._node(key): _mark(key) for each in commands for key in self._written(each)}
        yield
        try:
            for node, mark in marks.items():
                async with asyncio.timeout_at(deadline), self._connection(node) as connection:
                    await self._wait(connection, mark, deadline)
        except TimeoutError:
            raise NotReplicated("Too few replicas confirmed the write in time.") from None

    async def _wait(self, connection: Any, mark: str, deadline: float) -> None:
        # If a cluster has moved the slot meanwhile, the node refuses this.
        await connection.send_command("SET", mark, "", "PX", 1000)
        await connection.read_response()
        patience, confirmed = iter(_ASK_MILLISECONDS), (0, 0)
        while not confirmed[0] or confirmed[1] < self.replicas:
            wait = next(patience, _ASK_MILLISECONDS[-1])
            await connection.send_command("WAITAOF", 1, self.replicas, wait)
            confirmed = await connection.read_response()
            # Before Python 3.12, the client swallows a cancellation that comes as a send ends.
            if asyncio.get_running_loop().time() > deadline:
                raise TimeoutError

    def _written(self, command: Command) -> list[str]:
        name = _text(command[0]).upper()
        if name in ("EVAL", "EVALSHA"):
            keys = command[3:4] if int(command[2]) else ()
        elif name in self.writes:
            keys = command[1:] if name in ("DEL", "UNLINK") else command[1:2]
        else:
            keys = ()
        return list(map(_text, keys)) if self.replicas else []

    def _node(self, key: str) -> Any:
        raise NotImplementedError

    def _connection(self, node: Any) -> AbstractAsyncContextManager[Any]:
        raise NotImplementedError


class _WaitingPipeline:
    _owner: _Waiting
    _queued: list[Command]

    def of(self, client: _Waiting) -> Any:
        self._owner, self._queued = client, []
        return self

    def execute_command(self, *args: Any, **options: Any) -> Any:
        self._queued.append(args)
        return super().execute_command(*args, **options)  # type: ignore[misc]

    async def execute(self, *args: Any, **options: Any) -> Any:
        queued, self._queued = self._queued, []
        async with self._owner.replicated(queued):
            return await super().execute(*args, **options)  # type: ignore[misc]


class _PlainPipeline(_WaitingPipeline, PlainPipeline):  # type: ignore[misc]
    pass


class _ClusterPipeline(_WaitingPipeline, Pipeline):  # type: ignore[misc]
    pass


class WaitingRedis(_Waiting, Redis):  # type: ignore[misc]
    def pipeline(self, transaction: bool = True, shard_hint: str | None = None) -> Any:
        pool, callbacks = self.connection_pool, self.response_callbacks
        return _PlainPipeline(pool, callbacks, transaction, shard_hint).of(self)

    def _node(self, key: str) -> None:
        return None

    @asynccontextmanager
    async def _connection(self, node: None) -> AsyncIterator[Any]:
        pool: Any = self.connection_pool
        connection = await pool.get_connection()
        try:
            yield connection
        finally:
            await pool.release(connection)


class WaitingCluster(_Waiting, Cluster):  # type: ignore[misc]
    def pipeline(self, transaction: Any = None, shard_hint: Any = None) -> Any:
        return _ClusterPipeline(self, transaction).of(self)  # type: ignore[abstract]

    def _node(self, key: str) -> Any:
        with cluster_errors():
            return self.get_node_from_key(key)

    @asynccontextmanager
    async def _connection(self, node: Any) -> AsyncIterator[Any]:
        connection = node.acquire_connection()
        try:
            yield connection
        finally:
            node.release(connection)


def _mark(key: str) -> str:
    """A key in the same slot."""
    tagged = _TAG.match(key)
    return f"hearts:{{{tagged[1] if tagged else key}}}:mark"


def _text(word: str | bytes) -> str:
    return word.decode() if isinstance(word, bytes) else word
