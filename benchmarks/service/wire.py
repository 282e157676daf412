"""As little of an HTTP client as will do, since it shares the cores with what it measures."""

import asyncio
import re
import time

CLIENTS = 32
_LENGTH = re.compile(rb"content-length: (\d+)")


def request(method, path, headers, body=""):
    fields = {"Host": "127.0.0.1", "Content-Length": len(body), **headers}
    if body:
        fields["Content-Type"] = "application/json"
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"{method} {path} HTTP/1.1\r\n{head}\r\n{body}".encode()


class Connection:
    @classmethod
    async def open(cls, port):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def begin(self, sent):
        self.writer.write(sent)
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 20"), head + await self.reader.read(500)
        return head

    async def send(self, sent):
        head = await self.begin(sent)
        await self.reader.readexactly(int(_LENGTH.search(head)[1]))

    def close(self):
        self.writer.close()


async def rate(port, scripts):
    """Requests a second. Each client takes its share of the scripts, a step of each in turn."""

    async def client(own):
        connection = await Connection.open(port)
        for steps in zip(*own, strict=True):
            for step in steps:
                await connection.send(step.request)
        connection.close()

    began = time.perf_counter()
    await asyncio.gather(*(client(scripts[place::CLIENTS]) for place in range(CLIENTS)))
    return sum(map(len, scripts)) / (time.perf_counter() - began)
