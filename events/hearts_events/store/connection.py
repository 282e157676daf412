"""Connecting to Redis, and running the scripts that are kept beside this file."""

from importlib.resources import files
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import ExponentialBackoff
from redis.commands.core import AsyncScript
from redis.exceptions import ConnectionError

# redis-py's annotations leave almost every reply a union of all that it could be.
Client = Any

# A blocking read must end well within this.
SOCKET_SECONDS = 5
_CONNECTIONS = 128


def connect(url: str) -> Client:
    """Sending a write again is safe: every append carries an id by which a repeat is known."""
    pool = BlockingConnectionPool.from_url(
        url,
        max_connections=_CONNECTIONS,
        timeout=SOCKET_SECONDS,
        socket_timeout=SOCKET_SECONDS,
        socket_connect_timeout=SOCKET_SECONDS,
        retry=Retry(ExponentialBackoff(cap=0.4, base=0.05), 3, (ConnectionError,)),
        protocol=2,
    )
    return Redis.from_pool(pool)


def script(redis: Client, name: str) -> AsyncScript:
    return AsyncScript(redis, (files(__package__) / f"{name}.lua").read_bytes())
