from urllib.parse import parse_qs, urlsplit

from hearts_replays.verify import verify
from tests.support.api import http
from tests.support.services import make_moves


async def play_hands(services, table_id, count):
    """Until the score sheet has so many."""
    while len((table := await make_moves(services, table_id, 1)).sheet) < count:
        pass
    return table


async def assert_verifies(services, table_id):
    log = await services.history.log(await services.tables.load(table_id), None)
    assert verify(log).failures == ()


def redeem(api, output):
    """Signs in by the link that a command printed last."""
    key = parse_qs(urlsplit(output.split()[-1]).query)["key"][0]
    return http.post(f"{api.url}/api/v1/tokens", json={"key": key})
