"""Every page's router."""

from litestar import Router

from hearts_services.web import assets, notices, session

PAGES = [
    assets.router,
    session.router,
    notices.router,
]


def pages() -> Router:
    return Router("/", route_handlers=PAGES, include_in_schema=False)
