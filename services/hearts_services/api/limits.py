"""How many requests one address may make in a minute, counted by each API process."""

import asyncio
from typing import Any

from litestar import Litestar, Request
from litestar.middleware import DefineMiddleware
from litestar.middleware.rate_limit import RateLimitConfig
from litestar.stores.memory import MemoryStore

# A route names its stricter limit as `opt={"limit": ...}`.
A_MINUTE = {"all": 6000, "sign-up": 60, "making": 120}


def rate_limits() -> list[DefineMiddleware]:
    return [_limit(name, most).middleware for name, most in A_MINUTE.items()]


def _limit(name: str, most: int) -> RateLimitConfig:
    async def applies(request: Request[Any, Any, Any]) -> bool:
        return name in ("all", request.route_handler.opt.get("limit"))

    return RateLimitConfig(
        ("minute", most), exclude="^/ready$", check_throttle_handler=applies, store=name
    )


async def forget_old_addresses(app: Litestar) -> None:
    """Runs until it is cancelled. A store drops a count only when it is asked for that one."""
    while True:
        await asyncio.sleep(60)
        for name in A_MINUTE:
            if isinstance(store := app.stores.get(name), MemoryStore):
                await store.delete_expired()
