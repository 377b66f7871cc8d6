"""Finds a model's checkpoint by name, on this machine or on the hub."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from errata_runner import hub
from errata_runner.checkpoint import Checkpoint, read_checkpoint
from errata_runner.errors import RunnerError
from errata_runner.protocol import ModelReference
from errata_runner.single_flight import SingleFlight


class Catalog:
    def __init__(self, default_dtype: str) -> None:
        self._default_dtype = default_dtype
        self._downloads: dict[ModelReference, Path] = {}
        self._reading: SingleFlight[ModelReference, Checkpoint] = SingleFlight()
        # Apart from asyncio's few threads, which long downloads would fill.
        self._threads = ThreadPoolExecutor(32, thread_name_prefix="files")

    async def resolve(self, reference: ModelReference) -> Checkpoint:
        """Asks the hub afresh where a branch points."""
        self._downloads.pop(reference, None)
        return await self.find(reference)

    async def find(self, reference: ModelReference) -> Checkpoint:
        def read() -> Checkpoint:
            dtype = reference.dtype or self._default_dtype
            return read_checkpoint(self._folder(reference), dtype)

        loop = asyncio.get_running_loop()
        return await self._reading.run(reference, lambda: loop.run_in_executor(self._threads, read))

    def _folder(self, reference: ModelReference) -> Path:
        if Path(reference.name).is_absolute():
            if not os.path.isdir(reference.name):  # noqa: PTH112 - Path.is_dir can raise
                message = f"The runner has no folder {reference.name}. Check the path and mounts."
                raise RunnerError(404, "model_not_found", message)
            return Path(reference.name)
        folder = self._downloads.get(reference)
        if folder is None or not folder.is_dir():
            folder = self._downloads[reference] = hub.download(reference)
        return folder
