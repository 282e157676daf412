"""Connecting to one Redis or a cluster, and running the scripts that are kept beside this file."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from redis.asyncio import BlockingConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import ExponentialBackoff
from redis.exceptions import ConnectionError, NoScriptError

from hearts_events.store.cluster import Cluster, cluster_errors
from hearts_events.store.gathering import GatheringRedis
from hearts_events.store.replicas import WaitingCluster, WaitingRedis, wait_for_replicas

# redis-py's annotations leave almost every reply a union of all that it could be.
Client = Any

# A blocking read must end well within this.
SOCKET_SECONDS = 5
_CONNECTIONS = 128


@asynccontextmanager
async def connect(url: str, replicas: int = 0) -> AsyncIterator[Client]:
    """A client for the Redis at `url`, or for the whole cluster if that is one of its nodes.

    Each write returns only once so many `replicas` have it on disk. Sending a write again is
    safe: every append carries an id by which a repeat is known.
    """
    options: dict[str, Any] = {
        "socket_timeout": SOCKET_SECONDS,
        "socket_connect_timeout": SOCKET_SECONDS,
        "retry": Retry(ExponentialBackoff(cap=0.4, base=0.05), 3, (ConnectionError,)),
        "protocol": 2,
    }
    pool = BlockingConnectionPool.from_url(
        url, max_connections=_CONNECTIONS, timeout=SOCKET_SECONDS, **options
    )
    redis: Client = (WaitingRedis if replicas else GatheringRedis).from_pool(pool)
    try:
        if (await redis.info("cluster")).get("cluster_enabled"):
            await redis.aclose()
            redis = (WaitingCluster if replicas else Cluster).from_url(url, **options)
            with cluster_errors():
                await redis.initialize()
        if replicas:
            await wait_for_replicas(redis, replicas)
        yield redis
    finally:
        await redis.aclose()


async def on_primaries(redis: Client, *command: str) -> list[Any]:
    """Each primary's reply to a command that names no key, such as INFO or BGREWRITEAOF."""
    if not isinstance(redis, Cluster):
        return [await redis.execute_command(*command)]
    return [await redis.on_node(node, *command) for node in redis.get_primaries()]


class Script:
    """redis-py's own loads a script on every node at once, and so fails while any is down."""

    def __init__(self, redis: Client, source: str | bytes) -> None:
        self._redis = redis
        self._source = source.encode() if isinstance(source, str) else source
        self._sha = hashlib.sha1(self._source, usedforsecurity=False).hexdigest()

    async def __call__(self, keys: Sequence[str], args: Sequence[Any] = ()) -> Any:
        try:
            return await self._redis.execute_command("EVALSHA", self._sha, len(keys), *keys, *args)
        except NoScriptError:
            return await self._redis.execute_command("EVAL", self._source, len(keys), *keys, *args)


def script(redis: Client, name: str) -> Script:
    return Script(redis, (files(__package__) / f"{name}.lua").read_bytes())
