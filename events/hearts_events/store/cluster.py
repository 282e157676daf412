"""redis-py's cluster client, made to queue for a connection and to fail as its plain one does."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from redis.asyncio.cluster import ClusterNode, ClusterPipeline, RedisCluster
from redis.exceptions import (
    ConnectionError,
    RedisClusterUnreachableError,
    SlotNotCoveredError,
)

# Of commands, and as many again of pipelines. A pipeline sends what was redirected as commands,
# so with one allowance for both it could wait for itself.
_AT_ONCE = 128
_QUEUE_SECONDS = 5


@contextmanager
def cluster_errors() -> Iterator[None]:
    """These two are no `RedisError`, and would pass every handler of an outage."""
    try:
        yield
    except (RedisClusterUnreachableError, SlotNotCoveredError) as error:
        raise ConnectionError(str(error)) from error


class Cluster(RedisCluster):
    def __init__(self, **options: Any) -> None:
        # A node's own pool fails at its limit, so it is put out of reach. The URL's node is kept
        # as a way back in, since its name may lead to nodes that have all changed address.
        super().__init__(max_connections=2**16, dynamic_startup_nodes=False, **options)
        self._commands = asyncio.Semaphore(_AT_ONCE)
        self.pipelines = asyncio.Semaphore(_AT_ONCE)

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        async with _turn(self._commands):
            return await super().execute_command(*args, **options)

    async def on_node(self, node: ClusterNode, *command: str) -> Any:
        return await self.execute_command(*command, target_nodes=node)

    def pipeline(self, transaction: Any = None, shard_hint: Any = None) -> ClusterPipeline:
        return Pipeline(self, transaction)  # type: ignore[abstract]


class Pipeline(ClusterPipeline):
    cluster_client: Cluster

    async def execute(self, *args: Any, **options: Any) -> list[Any]:
        async with _turn(self.cluster_client.pipelines):
            return await super().execute(*args, **options)


@asynccontextmanager
async def _turn(allowance: asyncio.Semaphore) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_QUEUE_SECONDS):
            await allowance.acquire()
    except TimeoutError:
        raise ConnectionError("No connection to the cluster came free.") from None
    try:
        with cluster_errors():
            yield
    finally:
        allowance.release()
