"""Lets callers that want the same thing at the same time share one piece of work."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class SingleFlight(Generic[K, V]):
    def __init__(self) -> None:
        self._running: dict[K, asyncio.Future[V]] = {}

    async def run(self, key: K, start: Callable[[], Awaitable[V]]) -> V:
        if key not in self._running:
            self._running[key] = asyncio.ensure_future(start())
            self._running[key].add_done_callback(lambda _: self._running.pop(key))
        # One caller that leaves must not cancel the work for the others.
        return await asyncio.shield(self._running[key])
