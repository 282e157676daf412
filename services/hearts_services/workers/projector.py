"""The projector's process: it follows every partition's feed, and hands out what falls due."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import structlog
from redis import Redis
from redis.exceptions import RedisError

from hearts_events.store.connection import SOCKET_SECONDS
from hearts_events.store.layout import PARTITIONS
from hearts_events.store.projector import Projector
from hearts_services.settings import Settings
from hearts_services.wiring import Services, open_services
from hearts_services.workers.queues import Dispatcher

_SWEEP_SECONDS = 0.5
# Under load, changes gather for this long and go in one batch.
_GATHER_SECONDS = 0.03
_RETRY_SECONDS = 0.5

_log = structlog.get_logger()


def run_projector(settings: Settings) -> None:
    with suppress(asyncio.CancelledError):
        asyncio.run(_until_signalled(settings))


async def _until_signalled(settings: Settings) -> None:
    async with open_services(settings, remember=20_000) as services:
        work = asyncio.create_task(project(services))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, work.cancel)
        await work


async def project(services: Services) -> None:
    """Runs until it is cancelled."""
    called_for = asyncio.Event()
    with Redis.from_url(services.settings.jobs_url, socket_timeout=SOCKET_SECONDS) as jobs:
        dispatcher = Dispatcher(jobs)

        async def follow(projector: Projector) -> None:
            if rows := await projector.advance():
                if any(row.projection == "due" and row.command == "ZADD" for row in rows):
                    called_for.set()
                await asyncio.sleep(_GATHER_SECONDS)

        async def sweep() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(called_for.wait(), _SWEEP_SECONDS)
            called_for.clear()
            if due := await services.projections.due(services.clock()):
                await asyncio.to_thread(dispatcher.dispatch, due)

        async with asyncio.TaskGroup() as group:
            group.create_task(_for_ever(sweep))
            for partition in PARTITIONS:
                projector = Projector(services.store, partition)
                group.create_task(_for_ever(partial(follow, projector)))


async def _for_ever(step: Callable[[], Awaitable[None]]) -> None:
    task, failing = asyncio.current_task(), False
    # The Redis client can swallow a cancellation that meets one of its timeouts.
    while task and not task.cancelling():
        try:
            await step()
            failing = False
        except RedisError as error:
            if not failing:
                _log.warning("waiting for Redis", cause=type(error).__name__)
            failing = True
            await asyncio.sleep(_RETRY_SECONDS)
