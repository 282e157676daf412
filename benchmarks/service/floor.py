"""The floor: a bare Litestar route that makes one Lua append, served as the API is."""

import gc
import socket
import sys

import uvicorn
from litestar import Litestar, Request, post
from redis.asyncio import Redis

APPEND = "#!lua\nreturn redis.call('XADD', KEYS[1], '*', 'e', ARGV[1])"


def serve(redis_url, descriptor):
    append = Redis.from_url(redis_url, protocol=2).register_script(APPEND)

    @post("/api/v1/tables/{table:str}/moves")
    async def move(request: Request, table: str) -> dict[str, str]:
        return {"id": (await append([f"floor:{table}"], [await request.body()])).decode()}

    app = Litestar([move], logging_config=None)
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    # Given `fd`, uvicorn would take it for a Unix socket, and leave Nagle's delay on.
    server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning"))
    server.run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
