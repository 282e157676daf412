"""A client that sends each request until it has an answer, over a wire that can be made bad."""

import json
import secrets
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import httpx

from tests.support.api import http

# Long, so that a busy machine fails no test. The benchmark holds recovery to its real limit.
PATIENCE_SECONDS = 120


class Wrong(Exception):
    """The service did something that no fault excuses."""


@dataclass
class Weather:
    """What the wire does to every request just now, and how often it has."""

    cutting: bool = False
    repeating: bool = False
    cuts: list = field(default_factory=list)
    repeats: list = field(default_factory=list)


class Wire:
    def __init__(self, url, weather, rng):
        self._url, self._weather, self._rng = httpx.URL(url), weather, rng

    def send(self, person, method, path, body=None, *, repeat=False):
        """The answer. Every copy of a request has the same key, and must get the same outcome."""
        request = http.build_request(
            method,
            self._url.join(f"/api/v1{path}"),
            json=body,
            headers=person.headers | {"Idempotency-Key": secrets.token_hex(8)},
        )
        if self._weather.cutting and self._rng.random() < 0.7:
            self._cut(request)
        if method == "GET" or not (repeat or self._weather.repeating):
            return _insist(request)
        with ThreadPoolExecutor(2) as pool:
            answers = [*pool.map(_insist, [request] * 2), _insist(request)]
        self._weather.repeats.append(path)
        if len(outcomes := set(map(_outcome, answers))) > 1:
            raise Wrong(f"Repeats of {method} {path} had different outcomes: {outcomes}")
        return answers[0]

    def _cut(self, request):
        """Resets the connection: in the middle of the request, or while it is being answered."""
        lines = [f"{request.method} {request.url.raw_path.decode()} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in request.headers.items()]
        whole = "\r\n".join([*lines, "", ""]).encode() + request.content
        length = self._rng.choice([self._rng.randrange(len(whole)), len(whole) - 1, len(whole)])
        try:
            with socket.create_connection((self._url.host, self._url.port), 5) as connection:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                connection.sendall(whole[:length])
                time.sleep(self._rng.uniform(0, 0.01))
        except OSError:
            return
        self._weather.cuts.append(length)


def _insist(request):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up:
        try:
            answer = http.send(request)
        except httpx.TransportError as error:
            cause = repr(error)
        else:
            if answer.status_code != 503:
                return answer
            cause = answer.text
        time.sleep(0.2)
    raise Wrong(f"{request.method} {request.url.path} was never answered: {cause}")


def _outcome(answer):
    body = answer.json()
    return answer.status_code, json.dumps(body.get("receipt") or body.get("id"))
