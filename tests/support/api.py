"""People who play through the HTTP API of a real server."""

import json
from contextlib import contextmanager

import httpx

from tests.support.waiting import eventually

# One client for everyone: making one costs more than a dozen moves.
http = httpx.Client(trust_env=False, timeout=30, verify=False)


def ok(answer):
    assert answer.is_success, f"{answer.status_code}: {answer.text}"
    return answer.json() if answer.content else None


def first_legal(view):
    """A legal move for a view that asks for one."""
    if view["phase"] == "choosing_moon":
        return {"type": "moon", "choice": "add"}
    if view["phase"] == "playing":
        return {"type": "play", "card": view["legal"][0]}
    kind = "pass" if view["phase"] == "passing" else "discard"
    return {"type": kind, "cards": view["legal"][: view["choose"]]}


class Person:
    """`send` gives the raw answer. The rest insist on success, and give its JSON."""

    def __init__(self, server, name="Player"):
        self.api = f"{server.url}/api/v1"
        made = ok(http.post(f"{self.api}/players", json={"name": name}))
        self.name, self.id, self.token = name, made["id"], made["token"]
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def send(self, method, path, body=None, *, key=None, **options):
        headers = self.headers | ({"Idempotency-Key": key} if key else {})
        headers |= options.pop("headers", {})
        return http.request(method, self.api + path, json=body, headers=headers, **options)

    def get(self, path):
        return ok(self.send("GET", path))

    def post(self, path, body=None, **options):
        return ok(self.send("POST", path, body, **options))

    def put(self, path, body=None):
        return ok(self.send("PUT", path, body))

    def view(self, table):
        return self.get(f"/tables/{table}")

    def move(self, table, move=None, **options):
        return self.post(f"/tables/{table}/moves", move or first_legal(self.view(table)), **options)

    def events(self, table):
        events = []
        while page := self.get(f"/tables/{table}/events?after={len(events)}")["events"]:
            events += page
        return events

    def turns(self):
        return [table["id"] for table in self.get("/me/turns")["tables"]]

    @contextmanager
    def stream(self, table, query="", **headers):
        """Yields an iterator of the stream's messages, as dicts of their fields."""
        url = f"{self.api}/tables/{table}/stream{query}"
        with http.stream("GET", url, headers=self.headers | headers) as answer:
            assert answer.status_code == 200
            yield _messages(answer.iter_lines())


def _messages(lines):
    message = {}
    for line in lines:
        if not line and message:
            yield message | {"data": json.loads(message["data"])}
            message = {}
        elif line and not line.startswith(":"):
            field, _, value = line.partition(": ")
            message[field] = value


def seat_people(server, count=4, rules="standard", **options):
    """A table's id, and `count` people by seat. `options` go in the body that makes it."""
    people = [Person(server, f"Player {seat}") for seat in range(count)]
    view = people[0].post("/tables", {"rules": rules, **options})
    for person in people[1:]:
        person.post(f"/tables/{view['id']}/join", {"invite": view["invite"]})
    return view["id"], people


def play(table, people, until=lambda view: False, choose=first_legal):
    """Moves for the people, waiting for any bots, until the game ends or a view is `until`."""

    def stops(view):
        return view["phase"] == "finished" or until(view)

    def needs_us():
        view = people[0].view(table)
        return view if stops(view) or min(view["waiting_for"]) < len(people) else None

    view = eventually(needs_us)
    while not stops(view):
        person = people[min(view["waiting_for"])]
        own = view if view["seat"] == min(view["waiting_for"]) else person.view(table)
        view = person.move(table, choose(own))["view"]
        if not stops(view) and min(view["waiting_for"]) >= len(people):
            view = eventually(needs_us)
    return view
