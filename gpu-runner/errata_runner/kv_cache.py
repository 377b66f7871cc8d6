"""Takes rows out of one left-padded attention cache and puts them into another."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import DynamicCache, PreTrainedConfig
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

# For each layer, keys and values as [heads, tokens, channels], without padding.
RowCache = list[tuple[torch.Tensor, torch.Tensor]]


def is_divisible(cache: object) -> bool:
    """Exact types only: subclasses hold state besides keys and values."""
    layers: list[Any] = cache.layers if type(cache) is DynamicCache else []
    return bool(layers) and all(
        type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) and layer.get_seq_length() > 0
        for layer in layers
    )


def take_row(cache: Any, row: int, length: int) -> RowCache:
    return [
        (layer.keys[row, :, -length:], layer.values[row, :, -length:]) for layer in cache.layers
    ]


def join_rows(rows: Sequence[RowCache], width: int, config: PreTrainedConfig) -> DynamicCache:
    cache = DynamicCache(config=config)
    for index, layer in enumerate(zip(*rows, strict=True)):
        keys, values = zip(*layer, strict=True)
        cache.update(_left_padded(keys, width), _left_padded(values, width), index)
    return cache


def _left_padded(rows: Sequence[torch.Tensor], width: int) -> torch.Tensor:
    heads, _, channels = rows[0].shape
    batch = rows[0].new_zeros(len(rows), heads, width, channels)
    for index, row in enumerate(rows):
        batch[index, :, width - row.shape[1] :] = row
    return batch
