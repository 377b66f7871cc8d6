"""Keeps the recently used models of some kinds loaded."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from errata_runner.architecture import Kind
from errata_runner.catalog import Catalog
from errata_runner.checkpoint import Checkpoint
from errata_runner.device import Device
from errata_runner.errors import RunnerError, unusable_model
from errata_runner.model import Model
from errata_runner.protocol import ModelReference
from errata_runner.reranker import Reranker
from errata_runner.single_flight import SingleFlight

log = logging.getLogger(__name__)

M = TypeVar("M", bound=Model | Reranker)


class ModelStore(Generic[M]):
    def __init__(
        self,
        catalog: Catalog,
        device: Device,
        kinds: Sequence[Kind],
        loader: Callable[[str, Checkpoint, str], M],
        capacity: int,
    ) -> None:
        self._catalog = catalog
        self._kinds = kinds
        self._loader = loader
        self._device = device
        self._capacity = capacity
        self._recent: list[M] = []
        # An evicted model lives while it has rows, and must not be loaded twice meanwhile.
        self._alive: WeakValueDictionary[Checkpoint, M] = WeakValueDictionary()
        self._loading: SingleFlight[Checkpoint, M] = SingleFlight()

    def loaded(self) -> list[M]:
        return list(self._alive.values())

    async def load(self, reference: ModelReference, fingerprint: str | None) -> M:
        checkpoint = await self._catalog.find(reference)
        if checkpoint.kind not in self._kinds:
            raise unusable_model(
                f"{reference.name} is {checkpoint.kind.value}, which this route cannot serve. "
                f"Name {' or '.join(kind.value for kind in self._kinds)}."
            )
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

    async def _load(self, reference: ModelReference, checkpoint: Checkpoint) -> M:
        # Room is made first, and a folder's earlier contents are the first to go.
        self._recent = [
            model
            for model in self._recent
            if (model.checkpoint.folder, model.checkpoint.dtype)
            != (checkpoint.folder, checkpoint.dtype)
        ][: self._capacity - 1]
        started = time.monotonic()
        model = await self._device.run(
            lambda: self._loader(reference.name, checkpoint, self._device.name)
        )
        if await self._catalog.find(reference) != checkpoint:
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
