"""A checkpoint loaded onto the device."""

import copy
import inspect
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoModelForCausalLM, GenerationConfig

from errata_runner import kv_cache
from errata_runner.architecture import read_config
from errata_runner.checkpoint import Checkpoint, read_tokenizer
from errata_runner.device import is_out_of_memory
from errata_runner.errors import RunnerError, out_of_memory, summary, unusable_model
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
    try:
        network = _load_network(checkpoint, device)
        cache = _one_token_cache(network)
    except RunnerError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise out_of_memory("this model") from error
        raise unusable_model(
            f"The model cannot be run ({summary(error)}). Check that it works in transformers."
        ) from error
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


def _load_network(checkpoint: Checkpoint, device: str) -> Any:
    loaded: Any = AutoModelForCausalLM.from_pretrained(
        checkpoint.folder,
        config=read_config(checkpoint.folder),
        dtype=getattr(torch, checkpoint.dtype),
        use_safetensors=True,
        trust_remote_code=False,
        local_files_only=True,
        # Mapped weights would change, or crash the process, when their file is overwritten.
        disable_mmap=device == "cpu",
        # A config may name a kernel on the hub here, which is remote code.
        attn_implementation=None,
        experts_implementation=None,
        ignore_mismatched_sizes=True,
        output_loading_info=True,
    )
    network, report = loaded
    # transformers fills such tensors with random numbers and carries on.
    absent = sorted([*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])])
    if absent:
        raise unusable_model(
            f"{len(absent)} of the model's tensors are missing or have the wrong shape, such as "
            f"{absent[0]}. Save the whole model, with the config that it was trained with."
        )
    # Only the request decides how tokens are chosen.
    network.generation_config = GenerationConfig()
    return network.to(device)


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
