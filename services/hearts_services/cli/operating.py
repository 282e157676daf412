"""What the operator's commands share: a way to the services, with or without a running server."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from redis.exceptions import RedisError

from hearts_services.errors import CommandError
from hearts_services.problems import Problem
from hearts_services.settings import Settings
from hearts_services.wiring import Services, open_services

T = TypeVar("T")


def with_services(
    settings: Settings, work: Callable[[Services], Awaitable[T]], alone: bool = False
) -> T:
    """With `alone`, the data folder may be a new one, and no server may be using it."""
    # Only now: on Windows these imports fail, and `settings_from` has said what to do instead.
    from hearts_services.hosting.service import redis_to_ourselves, running_redis

    async def run() -> T:
        async with open_services(settings) as services:
            return await work(services)

    try:
        with redis_to_ourselves(settings) if alone else running_redis(settings, existing=True):
            return asyncio.run(run())
    except Problem as problem:
        raise CommandError(str(problem)) from None
    except RedisError as error:
        # A pipeline's message starts with its command, which may hold cards.
        cause = str(error).rpartition(" caused error: ")[2]
        raise CommandError(f"Redis failed before this was done: {cause}") from None
