"""`hearts rebuild`."""

import asyncio
import sys

from hearts_services.cli.options import StoreOptions, settings_from
from hearts_services.settings import Settings


def rebuild(*, options: StoreOptions | None = None) -> int:
    """Rebuild every projection from the events. The server may be running or stopped.

    It exits with status 1 if a table's events cannot be applied.

    Example: `hearts rebuild --data-dir ~/hearts`
    """
    settings = settings_from(options)
    from hearts_services.hosting.service import running_redis

    with running_redis(settings, existing=True):
        count, halted = asyncio.run(_rebuild(settings))
    print(f"Rebuilt the projections of {count} table{'' if count == 1 else 's'}.")
    for table, reason in halted.items():
        print(f"Table {table} is halted. {reason}", file=sys.stderr)
    return 1 if halted else 0


async def _rebuild(settings: Settings) -> tuple[int, dict[str, str]]:
    from hearts_events.store.layout import PARTITIONS
    from hearts_events.store.projector import Projector
    from hearts_services.wiring import open_services

    async with open_services(settings) as services:
        counts = [await Projector(services.store, each).rebuild() for each in PARTITIONS]
        return sum(counts), await services.projections.halted()
