"""One round of one batch through transformers' `generate`.

Rounds are short. Between them finished rows leave, new ones join, and other batches get a turn.
"""

import time
from collections.abc import Sequence
from typing import Any, cast

import torch
from transformers import (
    LogitsProcessor,
    LogitsProcessorList,
    StoppingCriteria,
    StoppingCriteriaList,
)

from errata_runner import kv_cache
from errata_runner.row import Row

# A round lasts this many times as long as its start, which bounds the cost of regrouping whether
# the start copies caches or has to read every row again.
_ROUND_TO_START_RATIO = 6


def run_round(rows: Sequence[Row], max_steps: int) -> None:
    """The rows share a model, and either all or none of them have a cache."""
    model = rows[0].model
    end_of_round = _EndOfRound(rows)
    width = max(len(row.tokens) for row in rows)
    ids = [[0] * (width - len(row.tokens)) + row.tokens for row in rows]
    mask = [[0] * (width - len(row.tokens)) + [1] * len(row.tokens) for row in rows]
    caches = [row.cache for row in rows if row.cache is not None]
    cache = kv_cache.join_rows(caches, width - 1, model.network.config) if caches else None
    # Frees the previous batch's tensors before the new ones grow.
    caches.clear()
    for row in rows:
        row.cache = None

    output = model.network.generate(
        torch.tensor(ids, device=model.network.device),
        attention_mask=torch.tensor(mask, device=model.network.device),
        # A finished row is still fed until the round ends, and must not run out of positions.
        max_new_tokens=min(max_steps, model.checkpoint.context_length - width),
        logits_processor=LogitsProcessorList([_RowChoices(rows)]),
        stopping_criteria=StoppingCriteriaList([end_of_round]),
        return_dict_in_generate=True,
        **({} if cache is None else {"cache": cache}),
    )

    if model.divisible_cache:
        for index, row in enumerate(rows):
            if not row.done:
                row.cache = kv_cache.take_row(output.cache, index, len(row.tokens) - 1)


class _RowChoices(LogitsProcessor):
    """Each row chooses its own token, and greedy search is left no other."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.FloatTensor:
        forced = torch.zeros_like(scores)
        for index, row in enumerate(self._rows):
            if not row.done:
                row.advance(scores[index])
            forced[index, row.tokens[-1]] = 1
        return cast(torch.FloatTensor, forced)


class _EndOfRound(StoppingCriteria):
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._started = time.perf_counter()
        self._duration: float | None = None

    def __call__(self, input_ids: torch.Tensor, scores: Any, **kwargs: Any) -> torch.BoolTensor:
        elapsed = time.perf_counter() - self._started
        if self._duration is None:
            self._duration = elapsed * _ROUND_TO_START_RATIO
        over = elapsed > self._duration or all(row.done for row in self._rows)
        return cast(torch.BoolTensor, torch.full((len(self._rows),), over, device=input_ids.device))
