"""From a rerank request to its ranking."""

import asyncio
import functools
import logging

import torch

from errata_runner.device import Device, is_out_of_memory
from errata_runner.errors import model_failed, not_finite, out_of_memory, summary
from errata_runner.protocol import Relevance, RerankRequest
from errata_runner.reranker import Reranker

log = logging.getLogger(__name__)

# With padding. Bounds both a batch's memory and how long generation waits for the device.
_BATCH_TOKENS = 2048


async def rank(request: RerankRequest, reranker: Reranker, device: Device) -> list[Relevance]:
    """Best first, and in the request's order on ties."""
    if not request.documents:
        return []
    # Copies are scored once, or rounding in different batches could break their tie.
    distinct = list(dict.fromkeys(request.documents))
    try:
        scores = await _score(request.query, distinct, reranker, device)
    except Exception as error:
        if is_out_of_memory(error):
            raise out_of_memory("this request") from error
        log.exception("reranking with %s failed", reranker.name)
        raise model_failed("rerank_failed", summary(error)) from error
    if not scores.isfinite().all():
        raise not_finite()
    score_of = dict(zip(distinct, scores.tolist(), strict=True))
    ranking = [Relevance(index, score_of[text]) for index, text in enumerate(request.documents)]
    return sorted(ranking, key=lambda relevance: -relevance.score)[: request.top_n]


async def _score(
    query: str, documents: list[str], reranker: Reranker, device: Device
) -> torch.Tensor:
    encodings = await asyncio.to_thread(reranker.encode, query, documents)
    vectors: dict[int, torch.Tensor] = {}
    for batch in _batches([len(encoding["input_ids"]) for encoding in encodings]):
        read = functools.partial(reranker.read, [encodings[index] for index in batch])
        vectors.update(zip(batch, await device.run(read), strict=True))
    in_order = [vectors[index] for index in range(len(encodings))]
    return await device.run(lambda: reranker.scores(torch.stack(in_order)))


def _batches(lengths: list[int]) -> list[list[int]]:
    """Indices, longest first, so that a batch's first sequence sets its width."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if not batches or (len(batches[-1]) + 1) * lengths[batches[-1][0]] > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(index)
    return batches
