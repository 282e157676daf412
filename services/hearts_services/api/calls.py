"""A request, who it is from, and the guards that find that out."""

from typing import Annotated, Any

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.handlers import BaseRouteHandler
from litestar.params import Parameter

from hearts_engine.cards import Seat
from hearts_engine.table.commands import Command
from hearts_events.store.stored import Stored
from hearts_services.problems import NotSignedIn
from hearts_services.tables.access import Visitor, admit
from hearts_services.tables.service import Key
from hearts_services.tables.views import TableView, people_at, view_of
from hearts_services.wiring import Services

Connection = ASGIConnection[Any, Any, Any, State]

TableId = Annotated[str, Parameter(description="The table's id.")]
IdempotencyKey = Annotated[
    str | None,
    Parameter(
        header="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Any text of yours. A repeat with the same key is carried out only once.",
    ),
]
Spectator = Annotated[
    str | None,
    Parameter(description="A view's `spectator`, in place of a token: public facts only."),
]


class Call(Request[str | None, None, State]):
    @property
    def services(self) -> Services:
        services: Services = self.app.state.services
        return services

    @property
    def player(self) -> str:
        """Behind the guard `signed_in`, who is calling."""
        assert self.user is not None
        return self.user

    def key(self, text: str | None) -> Key | None:
        return None if text is None else Key(self.player, text)

    async def visit(self, table_id: str, spectator: str | None) -> tuple[Stored, Seat | None]:
        """The table, and the seat from which the caller may look at it."""
        stored = await self.services.tables.load(table_id)
        return stored, admit(stored, Visitor(self.user, spectator))

    async def run(self, table_id: str, command: Command, key: str | None = None) -> TableView:
        outcome = await self.services.tables.run(table_id, command, self.key(key))
        return await self.view(outcome.stored)

    async def view(self, stored: Stored, spectator: str | None = None) -> TableView:
        seat = admit(stored, Visitor(self.user, spectator))
        names = await self.services.players.names(people_at([stored.table]))
        return view_of(stored, seat, names, self.services.clock())


async def signed_in(connection: Connection, _: BaseRouteHandler) -> None:
    scheme, _space, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise NotSignedIn("Send your token as `Authorization: Bearer TOKEN`.")
    services: Services = connection.app.state.services
    connection.scope["user"] = await services.players.identify(token.strip())


async def signed_in_or_watching(connection: Connection, handler: BaseRouteHandler) -> None:
    if "spectator" in connection.query_params:
        connection.scope["user"] = None
    else:
        await signed_in(connection, handler)
