"""Finds models by name, and keeps the recently used ones loaded."""

import asyncio
import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from weakref import WeakValueDictionary

from errata_runner import hub
from errata_runner.checkpoint import Checkpoint, read_checkpoint
from errata_runner.device import Device
from errata_runner.errors import RunnerError
from errata_runner.model import Model, load_model
from errata_runner.protocol import ModelReference
from errata_runner.single_flight import SingleFlight

log = logging.getLogger(__name__)


class ModelStore:
    def __init__(self, device: Device, capacity: int) -> None:
        self._device = device
        self._capacity = capacity
        self._recent: list[Model] = []
        # An evicted model lives while it has rows, and must not be loaded twice meanwhile.
        self._alive: WeakValueDictionary[Checkpoint, Model] = WeakValueDictionary()
        self._downloads: dict[ModelReference, Path] = {}
        self._reading: SingleFlight[ModelReference, Checkpoint] = SingleFlight()
        self._loading: SingleFlight[Checkpoint, Model] = SingleFlight()
        # Apart from asyncio's few threads, which long downloads would fill.
        self._threads = ThreadPoolExecutor(32, thread_name_prefix="files")

    def loaded(self) -> list[Model]:
        return list(self._alive.values())

    async def resolve(self, reference: ModelReference) -> Checkpoint:
        """Asks the hub afresh where a branch points."""
        self._downloads.pop(reference, None)
        return await self._checkpoint(reference)

    async def load(self, reference: ModelReference, fingerprint: str | None) -> Model:
        checkpoint = await self._checkpoint(reference)
        if fingerprint is not None and fingerprint != checkpoint.fingerprint:
            raise RunnerError(
                409,
                "weights_changed",
                f"The files or dtype of {reference.name} have changed since it was registered. "
                "Restore them, or register it again as a new model.",
            )
        model = self._alive.get(checkpoint) or await self._loading.run(
            checkpoint, lambda: self._load(reference, checkpoint)
        )
        others = [other for other in self._recent if other is not model]
        self._recent = [model, *others][: self._capacity]
        return model

    async def _checkpoint(self, reference: ModelReference) -> Checkpoint:
        def read() -> Checkpoint:
            dtype = reference.dtype or self._device.default_dtype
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

    async def _load(self, reference: ModelReference, checkpoint: Checkpoint) -> Model:
        # Room is made first, and a folder's earlier contents are the first to go.
        self._recent = [
            model
            for model in self._recent
            if (model.checkpoint.folder, model.checkpoint.dtype)
            != (checkpoint.folder, checkpoint.dtype)
        ][: self._capacity - 1]
        started = time.monotonic()
        model = await self._device.run(
            lambda: load_model(reference.name, checkpoint, self._device.name)
        )
        if await self._checkpoint(reference) != checkpoint:
            message = f"{reference.name} changed while it was loading. Try again once it is saved."
            raise RunnerError(503, "model_changing", message)
        log.info(
            "loaded %s in %s on %s in %.1f s",
            reference.name,
            checkpoint.dtype,
            self._device.name,
            time.monotonic() - started,
        )
        self._alive[checkpoint] = model
        # Kept even if every client that waited for it has timed out.
        self._recent = [model, *self._recent][: self._capacity]
        return model
