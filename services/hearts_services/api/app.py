"""The Litestar application."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from litestar import Litestar, Router
from litestar.datastructures import CacheControlHeader

from hearts_services.api import about, history, play, players, seats, stream, waiting
from hearts_services.api.calls import Call
from hearts_services.api.errors import LARGEST_BODY, answer_problem
from hearts_services.api.limits import forget_old_addresses, rate_limits
from hearts_services.api.schema import openapi_config
from hearts_services.settings import Settings
from hearts_services.wiring import Clock, open_services

ROUTERS = [
    players.router,
    seats.router,
    play.router,
    stream.router,
    waiting.router,
    history.router,
    about.router,
]


def make_app(settings: Settings, clock: Clock = time.time) -> Litestar:
    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with open_services(settings, clock, remember=20_000) as app.state.services:
            await app.state.services.keys.publish()
            forgetting = asyncio.create_task(forget_old_addresses(app))
            yield
            forgetting.cancel()

    # An answer may hold a player's cards.
    api = Router("/api/v1", route_handlers=ROUTERS, cache_control=CacheControlHeader(no_store=True))
    return Litestar(
        [api, about.ready],
        lifespan=[lifespan],
        request_class=Call,
        request_max_body_size=LARGEST_BODY,
        exception_handlers={Exception: answer_problem},
        middleware=rate_limits() if settings.rate_limits else [],
        openapi_config=openapi_config(),
        logging_config=None,
    )
