"""Every page's router."""

from litestar import Router

from hearts_services.web import (
    account,
    assets,
    disputes,
    home,
    making,
    notices,
    replays,
    session,
    table,
)

PAGES = [
    assets.router,
    session.router,
    home.router,
    account.router,
    making.router,
    table.router,
    notices.router,
    disputes.router,
    replays.router,
]


def pages() -> Router:
    return Router("/", route_handlers=PAGES, include_in_schema=False)
