"""A causal language model loaded onto the device."""

import copy
import inspect
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoModelForCausalLM, GenerationConfig

from errata_runner import kv_cache
from errata_runner.checkpoint import Checkpoint, read_tokenizer
from errata_runner.network import explained_load_failures, load_network
from errata_runner.prompt import PromptEncoder
from errata_runner.reply import ReplyDecoder


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    checkpoint: Checkpoint
    # transformers' annotations cannot express a PreTrainedModel that generates.
    network: Any
    prompts: PromptEncoder
    replies: ReplyDecoder
    vocabulary_size: int
    weight_bytes: int
    cache_bytes_per_token: int
    # Whether a row can carry its cache from one batch to the next.
    divisible_cache: bool
    # A network that takes no positions may count padding as text.
    allows_padding: bool


def load_model(name: str, checkpoint: Checkpoint, device: str) -> Model:
    tokenizer = read_tokenizer(checkpoint.folder)
    # A copy, because prompts are encoded on other threads while replies are decoded.
    replies = ReplyDecoder(copy.deepcopy(tokenizer))
    prompts = PromptEncoder(tokenizer)
    with explained_load_failures():
        network = load_network(AutoModelForCausalLM, checkpoint, device)
        # Only the request decides how tokens are chosen.
        network.generation_config = GenerationConfig()
        cache = _one_token_cache(network)
    divisible = kv_cache.is_divisible(cache)
    return Model(
        name=name,
        checkpoint=checkpoint,
        network=network,
        prompts=prompts,
        replies=replies,
        vocabulary_size=network.get_input_embeddings().weight.shape[0],
        weight_bytes=network.get_memory_footprint(),
        cache_bytes_per_token=_measured_bytes(cache) if divisible else _estimated_bytes(network),
        divisible_cache=divisible,
        allows_padding="position_ids" in inspect.signature(network.forward).parameters,
    )


def _one_token_cache(network: Any) -> object:
    ids = torch.zeros(1, 1, dtype=torch.long, device=network.device)
    output = network.generate(
        ids, attention_mask=torch.ones_like(ids), max_new_tokens=1, return_dict_in_generate=True
    )
    return output.cache


def _measured_bytes(cache: object) -> int:
    return sum(keys.nbytes + values.nbytes for keys, values in kv_cache.take_row(cache, 0, 1))


def _estimated_bytes(network: Any) -> int:
    """What full attention in every layer would take."""
    config = network.config.get_text_config(decoder=True)
    width = network.get_input_embeddings().weight.shape[1]
    return int(2 * getattr(config, "num_hidden_layers", 1) * width * network.dtype.itemsize)
