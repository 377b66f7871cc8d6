"""Keeps the device busy with the rows that are waiting."""

import asyncio
import functools
import logging

from errata_runner import batching
from errata_runner.device import Device, is_out_of_memory
from errata_runner.errors import model_failed, out_of_memory, summary
from errata_runner.generation import run_round
from errata_runner.protocol import Completion
from errata_runner.row import Row

log = logging.getLogger(__name__)

# An idle runner waits this long for the rest of a burst.
_GATHER_SECONDS = 0.03


class Scheduler:
    def __init__(self, device: Device, max_rows: int, cache_bytes: int) -> None:
        self._device = device
        self._max_rows = max_rows
        self._cache_bytes = cache_bytes
        self._rows: list[Row] = []
        self._task: asyncio.Task[None] | None = None

    async def complete(self, row: Row) -> Completion:
        """Cancelling this stops the row."""
        self._rows.append(row)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run_until_idle())
        return await asyncio.wrap_future(row.completion)

    async def _run_until_idle(self) -> None:
        await asyncio.sleep(_GATHER_SECONDS)
        max_rows = self._max_rows
        while self._drop_finished():
            rows = batching.admit(self._rows, max_rows, self._cache_bytes)
            _release_caches(self._rows[len(rows) :])
            if await self._cycle(rows):
                continue
            _release_caches(rows)
            if len(rows) == 1:
                rows[0].fail(out_of_memory("this request"))
                max_rows = self._max_rows
            else:
                max_rows = len(rows) // 2
                log.warning("out of memory with %d rows; going on with %d", len(rows), max_rows)

    def _drop_finished(self) -> list[Row]:
        self._rows = [row for row in self._rows if not row.done]
        return self._rows

    async def _cycle(self, rows: list[Row]) -> bool:
        """Gives every batch one round. False when memory ran out."""
        for plan in (batching.prompt_batches, batching.reply_batches):
            for batch in plan(rows):
                if not await self._device.run(functools.partial(_run_batch, *batch)):
                    return False
        return True


def _run_batch(rows: list[Row], max_steps: int) -> bool:
    """False when memory ran out. Any other failure reaches only the rows that cause it."""
    rows = [row for row in rows if not row.done]
    if not rows:
        return True
    try:
        run_round(rows, max_steps)
        return True
    except Exception as error:
        if is_out_of_memory(error):
            return False
        log.exception("a batch of %d failed", len(rows))
        cause = summary(error)
    _release_caches(rows)
    if len(rows) > 1:
        return all(_run_batch([row], max_steps) for row in rows)
    rows[0].fail(model_failed("generation_failed", cause))
    return True


def _release_caches(rows: list[Row]) -> None:
    for row in rows:
        row.cache = None
