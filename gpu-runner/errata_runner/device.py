"""The GPU, or the CPU where there is none."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

T = TypeVar("T")


class Device:
    def __init__(self) -> None:
        cuda = torch.cuda.is_available()
        self.name = "cuda" if cuda else "cpu"
        self.default_dtype = "bfloat16" if cuda else "float32"
        self.default_cache_bytes: int = (
            torch.cuda.get_device_properties(0).total_memory // 5 if cuda else 2 * 2**30
        )
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="device")

    async def run(self, work: Callable[[], T]) -> T:
        """All tensor work takes turns on one thread: loading changes torch's global dtype."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def is_out_of_memory(error: BaseException) -> bool:
    # torch's CPU allocator raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or (
        "DefaultCPUAllocator" in str(error)
    )
