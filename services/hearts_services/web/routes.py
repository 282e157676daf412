"""Every page's router."""

from litestar import Router

from hearts_services.web import assets, home, making, notices, session, table

PAGES = [
    assets.router,
    session.router,
    home.router,
    making.router,
    table.router,
    notices.router,
]


def pages() -> Router:
    return Router("/", route_handlers=PAGES, include_in_schema=False)
