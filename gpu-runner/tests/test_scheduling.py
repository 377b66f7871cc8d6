import asyncio

import torch
from tiny_models import plain_replies

LIMITS = {f"Question {n}": 12 for n in range(8)}


def ask_all(runner):
    return asyncio.gather(*(runner.reply(question) for question in LIMITS))


async def test_a_burst_shares_a_batch_and_finished_rows_leave_it(runner, rounds):
    rounds.slow_down()
    await asyncio.gather(runner.reply("Question 9", max_tokens=40), ask_all(runner))
    assert max(rounds.sizes) == 9
    assert rounds.sizes[-3:] == [1, 1, 1]


async def test_a_newcomer_overtakes_a_long_row_which_stops_with_its_client(runner, rounds):
    rounds.slow_down()
    long = asyncio.create_task(runner.reply(max_tokens=230))
    await rounds.started()
    await runner.reply("Quick", max_tokens=6)
    assert not long.done()

    long.cancel()
    await runner.reply("Later")
    assert rounds.rows[0].completion.cancelled()
    assert rounds.sizes[-1] == 1


async def test_the_memory_budget_bounds_the_batch(start, rounds, llama):
    # A token takes 256 bytes here: room for three new rows, and for two once they have grown.
    runner = await start(cache_bytes=256 * 3 * 160)
    assert await ask_all(runner) == plain_replies(llama, LIMITS)
    assert 1 < max(rounds.sizes) <= 3


async def test_out_of_memory_splits_the_batch(runner, rounds, llama):
    def allocate(rows):
        if len(rows) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory")

    rounds.before = allocate
    assert await ask_all(runner) == plain_replies(llama, LIMITS)
    assert max(rounds.sizes) > 2


async def test_a_row_too_large_for_memory_fails_alone(runner, rounds, llama):
    def allocate(rows):
        if any(len(row.tokens) > 100 for row in rows):
            torch.empty(2**60, dtype=torch.uint8)

    rounds.before = allocate
    (status, body), replies = await asyncio.gather(runner.chat("x" * 100), ask_all(runner))
    assert (status, body["error"]["code"]) == (503, "out_of_memory")
    assert replies == plain_replies(llama, LIMITS)


async def test_a_row_that_breaks_the_model_fails_alone(runner, rounds, llama):
    def break_on_tilde(rows):
        if any("user\n~" in row.model.replies.decode(row.tokens, ())[0] for row in rows):
            raise IndexError("broken")

    rounds.before = break_on_tilde
    (status, body), replies = await asyncio.gather(runner.chat("~uestion 0"), ask_all(runner))
    assert (status, body["error"]["code"]) == (500, "generation_failed")
    assert replies == plain_replies(llama, LIMITS)
