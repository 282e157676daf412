"""A failover under play, with a count of the acknowledged moves that it loses."""

import secrets
import shutil
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import httpx
from redis.crc import key_slot

from hearts_events.store.layout import table_key
from tests.support.api import Person, first_legal
from tests.support.cluster import Cluster, Process
from tests.support.waiting import eventually


@dataclass
class Site:
    """Two machines, with a data folder each. Only the first one's API waits for replicas."""

    cluster: Cluster
    apis: list
    projectors: list
    # As they were copied to the second machine.
    keys: Path


@contextmanager
def two_machines(folder):
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(folder / "redis"))
        first, second = folder / "first", folder / "second"

        def start(machine, *arguments):
            return stack.enter_context(Process(machine, cluster.variables, *arguments))

        waiting = start(first, "api", "--port", "0", "--wait-replicas", "1")
        assert waiting.url
        keys = shutil.copytree(first / "keys", folder / "keys")
        shutil.copytree(keys, second / "keys")
        apis = [waiting, start(second, "api", "--port", "0")]
        projectors = [start(machine, "projector") for machine in (first, second)]
        start(second, "worker", "--queue", "bots")
        start(first, "worker", "--queue", "exports")
        start(first, "worker", "--queue", "notices")
        assert apis[1].url
        yield Site(cluster, apis, projectors, keys)


def through(person, api):
    """The same player, calling another API process."""
    moved = copy(person)
    moved.api = f"{api.url}/api/v1"
    return moved


class Count(NamedTuple):
    acknowledged: int
    lost: int
    # The longest that any of the tables went without an acknowledged move.
    stalled: float


class _Mover(threading.Thread):
    """A person who plays a bot as fast as it will answer, at a table on the given node."""

    def __init__(self, api, slots):
        super().__init__(daemon=True)
        self.person, self.receipts, self.times = Person(api), [], []
        self.stopping = threading.Event()
        wanted = {"rules": {"preset": "two", "hands": 50}, "bots": ["easy"]}
        while True:
            self.table = self.person.post("/tables", wanted)["id"]
            if key_slot(table_key(self.table, "events").encode()) in slots:
                break

    def run(self):
        while not self.stopping.wait(0.1):
            with suppress(httpx.TransportError):
                view = self.person.send("GET", f"/tables/{self.table}").json()
                if view.get("seat") in view.get("waiting_for", ()):
                    self._move(first_legal(view) | {"prompt": view["prompt"]})

    def _move(self, move):
        path, key = f"/tables/{self.table}/moves", secrets.token_hex(8)
        while (answer := self.person.send("POST", path, move, key=key)).status_code == 503:
            if self.stopping.wait(0.1):
                return
        if answer.is_success:
            self.receipts.append(answer.json()["receipt"])
            self.times.append(time.monotonic())

    def lost(self):
        events = self.person.get(f"/tables/{self.table}/log")["events"]
        heads = {event["hash"] for event in events}
        return sum(receipt["head"] not in heads for receipt in self.receipts)


def fail_over(site, *, lagging, tables=2):
    """Kills a primary, and brings it back once its replica has taken over.

    If `lagging`, the replica is cut off a little earlier. Returns a count for each API.
    """
    cluster = site.cluster
    # Its address is the only one that the processes were given.
    primary, replica, slots = cluster.shard_of(cluster.nodes[0])
    groups = [[_Mover(api, slots) for _ in range(tables)] for api in site.apis]
    movers = [mover for group in groups for mover in group]
    try:
        for mover in movers:
            mover.start()
        _each_moves(movers, 5)
        if lagging:
            primary.call("ACL", "SETUSER", "default", "-psync", "-sync")
            primary.client.client_kill_filter(_type="replica")
            _each_moves(groups[1], 10)
        primary.kill()
        eventually(lambda: replica.replication["role"] == "master", seconds=60)
        primary.start()
        cluster.wait_until_whole()
        _each_moves(movers, 5)
    finally:
        for mover in movers:
            mover.stopping.set()
    for mover in movers:
        mover.join()
    return [
        Count(
            acknowledged=sum(len(mover.receipts) for mover in group),
            lost=sum(mover.lost() for mover in group),
            stalled=max(b - a for mover in group for a, b in pairwise(mover.times)),
        )
        for group in groups
    ]


def _each_moves(movers, count):
    """Only a table that stands still for a minute is a failure, not one that is slow."""
    starts = [len(mover.receipts) for mover in movers]
    for step, (mover, start) in product(range(count), zip(movers, starts, strict=True)):
        try:
            eventually(lambda it=mover, done=start + step: len(it.receipts) > done, seconds=60)
        except AssertionError:
            raise AssertionError(f"This table is stuck: {mover.person.view(mover.table)}") from None
