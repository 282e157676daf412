"""The API's process."""

import gc
import signal
import socket

import uvicorn
from litestar import Litestar

from hearts_services.api.app import make_app
from hearts_services.settings import Settings

_GRACE_SECONDS = 3


class _Server(uvicorn.Server):
    def __init__(self, app: Litestar) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="on",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for every answer to end, and a live stream would not.
        self._app.state.services.watcher.close()
        await super().shutdown(sockets)


def run_api(settings: Settings, sock: socket.socket) -> None:
    server = _Server(make_app(settings))
    # Collections that walk every remembered table would be the slowest answers' whole cost.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    # Once it has stopped, uvicorn raises the signal again, which would pass for a crash.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    server.run([sock])
