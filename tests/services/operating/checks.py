from hearts_events.envelope import first_link, link
from tests.support.services import make_moves


async def play_hands(services, table_id, count):
    """Until the score sheet has so many."""
    while len((table := await make_moves(services, table_id, 1)).sheet) < count:
        pass
    return table


async def assert_verifies(services, table_id):
    log = await services.history.log(await services.tables.load(table_id), None)
    head = first_link(table_id)
    for event in log.events:
        head = link(head, event.public.encode())
    assert head.hex() == log.receipt.head
