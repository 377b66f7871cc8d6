"""How a sentence-transformers model turns a text into one vector, as its files state it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from errata_runner import files
from errata_runner.errors import unusable_model

# From states [texts, tokens, channels] and a right-padded mask [texts, tokens, 1] to vectors.
Pooling = Callable[[Tensor, Tensor], Tensor]

_POOLINGS: dict[str, Pooling] = {
    "cls": lambda states, mask: states[:, 0],
    "max": lambda states, mask: states.masked_fill(mask == 0, -torch.inf).amax(1),
    "mean": lambda states, mask: (states * mask).sum(1) / mask.sum(1),
    "mean_sqrt_len_tokens": lambda states, mask: (states * mask).sum(1) / mask.sum(1).sqrt(),
    "lasttoken": lambda states, mask: states[torch.arange(len(states)), mask.sum((1, 2)) - 1],
}
_FLAG_PREFIX = "pooling_mode_"
_FLAG_MODES = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean"}
# A Normalize module may follow; it does not change a cosine.
_MODULES = [("Transformer", ""), ("Pooling", str(Path(files.POOLING).parent))]


@dataclass(frozen=True)
class EmbeddingRecipe:
    poolings: tuple[Pooling, ...]
    max_tokens: int | None
    lower_case: bool
    query_prompt: str
    document_prompt: str

    def texts(self, query: str, documents: list[str]) -> list[str]:
        texts = [self.query_prompt + query, *(self.document_prompt + text for text in documents)]
        return [(text.lower() if self.lower_case else text).strip() for text in texts]

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([pooling(states, mask.unsqueeze(-1)) for pooling in self.poolings], dim=1)


def read_recipe(folder: Path) -> EmbeddingRecipe:
    _check_modules(files.read_json_value(folder / files.MODULES))
    pooling = files.read_json(folder / files.POOLING)
    inputs = files.read_optional_json(folder / files.EMBEDDING_INPUT)
    prompts = files.read_optional_json(folder / files.EMBEDDING_PROMPTS).get("prompts")
    prompts = prompts if isinstance(prompts, dict) else {}
    if any(prompts.values()) and pooling.get("include_prompt") is False:
        raise unusable_model("The model pools without its prompts. Use one that includes them.")
    max_tokens = inputs.get("max_seq_length")
    return EmbeddingRecipe(
        poolings=_poolings(pooling),
        max_tokens=max_tokens if type(max_tokens) is int and max_tokens > 0 else None,
        lower_case=bool(inputs.get("do_lower_case")),
        query_prompt=str(prompts.get("query") or ""),
        document_prompt=str(prompts.get("document") or prompts.get("passage") or ""),
    )


def _check_modules(modules: object) -> None:
    steps = [
        (str(module.get("type")).rpartition(".")[2], module.get("path"))
        for module in (modules if isinstance(modules, list) else [])
        if isinstance(module, dict)
    ]
    if [step for step in steps if step[0] != "Normalize"] != _MODULES:
        raise unusable_model(
            f"{files.MODULES} must list a Transformer, a Pooling and at most a Normalize module. "
            "Use an embedding model without other modules."
        )


def _poolings(config: dict[str, object]) -> tuple[Pooling, ...]:
    """Modes are stated by name, or with one flag each."""
    flags = [
        key.removeprefix(_FLAG_PREFIX)
        for key, is_set in config.items()
        if is_set and key.startswith(_FLAG_PREFIX)
    ]
    stated = config.get("pooling_mode") or [_FLAG_MODES.get(flag, flag) for flag in flags]
    modes = [str(mode) for mode in (stated if isinstance(stated, list) else [stated])]
    if not modes or not set(modes) <= _POOLINGS.keys():
        raise unusable_model(
            f"{files.POOLING} pools by {modes}. Use a model that pools by {', '.join(_POOLINGS)}."
        )
    return tuple(_POOLINGS[mode] for mode in modes)
