"""Decides which rows run, and which of them share a batch."""

from collections.abc import Sequence
from typing import NamedTuple

from errata_runner.row import Row

# The most that a row grows in one round.
_ROUND_STEPS = 128
# Prompt tokens read between two rounds, so that running rows go on while long prompts arrive.
_PROMPT_TOKENS_PER_CYCLE = 4096
# In a prompt, padding costs as much as text.
_PROMPT_PADDING = 128
# A step passes over the cache about this often, to grow it and to attend, and over weights once.
_CACHE_PASSES = 4


class Batch(NamedTuple):
    rows: list[Row]
    max_steps: int


def admit(rows: Sequence[Row], max_rows: int, cache_bytes: int) -> list[Row]:
    """The oldest rows that fit the budget, and at least one."""
    admitted: list[Row] = []
    for row in rows[:max_rows]:
        cache_bytes -= (len(row.tokens) + _ROUND_STEPS) * row.model.cache_bytes_per_token
        if admitted and cache_bytes < 0:
            break
        admitted.append(row)
    return admitted


def prompt_batches(rows: Sequence[Row]) -> list[Batch]:
    """One step that gives new rows a cache, with which they can join the running ones."""
    chosen: list[Row] = []
    tokens = 0
    for row in rows:
        if row.model.divisible_cache and row.cache is None and not row.done:
            tokens += len(row.tokens)
            if chosen and tokens > _PROMPT_TOKENS_PER_CYCLE:
                break
            chosen.append(row)
    return [
        Batch(group, max_steps=1)
        for same_model in _by_model(chosen)
        for group in _by_length(same_model, _PROMPT_PADDING)
    ]


def reply_batches(rows: Sequence[Row]) -> list[Batch]:
    ready = [row for row in rows if not row.done and (row.cache or not row.model.divisible_cache)]
    batches = []
    for same_model in _by_model(ready):
        model = same_model[0].model
        # A second batch costs one more pass over the weights at each step.
        padding = model.weight_bytes // (_CACHE_PASSES * model.cache_bytes_per_token)
        batches += [Batch(group, _ROUND_STEPS) for group in _by_length(same_model, padding)]
    return batches


def _by_model(rows: Sequence[Row]) -> list[list[Row]]:
    models = dict.fromkeys(row.model for row in rows)
    return [[row for row in rows if row.model is model] for model in models]


def _by_length(rows: Sequence[Row], worthwhile_saving: int) -> list[list[Row]]:
    """Longest first; a new group starts where that saves enough tokens of padding."""
    if not rows[0].model.allows_padding:
        worthwhile_saving = 0
    longest, *rest = sorted(rows, key=lambda row: len(row.tokens), reverse=True)
    groups = [[longest]]
    for index, row in enumerate(rest):
        saving = (len(groups[-1][0].tokens) - len(row.tokens)) * (len(rest) - index)
        if saving > worthwhile_saving:
            groups.append([])
        groups[-1].append(row)
    return groups
