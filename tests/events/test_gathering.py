import asyncio

import pytest
from redis.exceptions import ResponseError

pytestmark = pytest.mark.anyio


async def test_commands_sent_together_each_get_their_own_reply_or_error(services):
    redis = services.redis
    replies = await asyncio.gather(
        redis.set("word", "text"), redis.incr("word"), redis.get("word"), return_exceptions=True
    )
    assert (replies[0], type(replies[1]), replies[2]) == (True, ResponseError, b"text")


async def test_a_caller_that_gives_up_takes_no_other_with_it(services):
    dropped, kept = services.redis.incr("count"), services.redis.incr("count")
    dropped.cancel()
    assert await kept == 2


async def test_a_blocking_read_holds_up_no_other_command(services):
    waiting = asyncio.ensure_future(services.redis.xread({"stream": "0"}, block=4000))
    await asyncio.sleep(0)
    await services.redis.xadd("stream", {"a": "b"})
    assert len(await waiting) == 1


async def test_a_command_that_comes_while_others_are_out_follows_them(services):
    replies = []
    for _ in range(50):
        replies.append(services.redis.incr("count"))
        await asyncio.sleep(0)
    assert await asyncio.gather(*replies) == list(range(1, 51))
