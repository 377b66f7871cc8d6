"""What is known about a model's folder without loading its weights."""

import functools
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from transformers import AutoTokenizer, PreTrainedConfig, PreTrainedTokenizerBase

from errata_runner import files, plain_layout
from errata_runner.architecture import Kind, read_config, read_kind
from errata_runner.embedding_recipe import read_recipe
from errata_runner.errors import summary, unusable_model

_CONTEXT_FIELDS = ("max_position_embeddings", "max_seq_len", "context_length", "seq_length")
_UNSTATED_CONTEXT_LENGTH = 2048
# RoBERTa and MPNet count two positions that no token can take.
_RESERVED_POSITIONS = 2


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    kind: Kind
    dtype: str
    fingerprint: str
    context_length: int
    has_chat_template: bool
    eos_ids: frozenset[int]


def read_checkpoint(folder: Path, dtype: str) -> Checkpoint:
    """Costs one stat for each file while they stay the same."""
    try:
        return _describe(folder, files.list_versions(folder), dtype)
    except OSError as error:
        raise unusable_model(
            f"The model's files cannot be read ({summary(error)}). Check their permissions."
        ) from error


def read_tokenizer(folder: Path) -> PreTrainedTokenizerBase:
    # Without a vocabulary transformers makes an empty tokenizer instead of failing.
    if not any((folder / name).is_file() for name in files.VOCABULARIES):
        raise unusable_model("The model has no tokenizer. Save its tokenizer.json beside it.")
    try:
        tokenizer: PreTrainedTokenizerBase = AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, local_files_only=True
        )
    except Exception as error:
        raise unusable_model(
            f"The tokenizer cannot be loaded ({summary(error)}). "
            "Save it as a tokenizer.json that needs no remote code."
        ) from error
    return tokenizer


@functools.lru_cache(maxsize=256)
def _describe(folder: Path, versions: tuple[files.FileVersion, ...], dtype: str) -> Checkpoint:
    kind = read_kind(folder)
    config = read_config(folder).get_text_config(decoder=True)
    tokenizer = read_tokenizer(folder)
    for name in files.weight_names(folder):
        _check_header(folder / name)
    has_chat_template = bool(tokenizer.chat_template)
    identity = {
        "files": {
            version.path.relative_to(folder).as_posix(): files.sha256(version)
            for version in versions
        },
        "layout": plain_layout.IDENTITY if kind is Kind.CAUSAL and not has_chat_template else None,
        "dtype": dtype,
    }
    return Checkpoint(
        folder=folder,
        kind=kind,
        dtype=dtype,
        fingerprint=hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest(),
        context_length=_context_length(folder, kind, config, tokenizer),
        has_chat_template=has_chat_template,
        eos_ids=_eos_ids(folder, config, tokenizer),
    )


def _context_length(
    folder: Path, kind: Kind, config: PreTrainedConfig, tokenizer: PreTrainedTokenizerBase
) -> int:
    lengths = (getattr(config, name, None) for name in _CONTEXT_FIELDS)
    positions: int = next((n for n in lengths if n and n > 0), _UNSTATED_CONTEXT_LENGTH)
    if kind is Kind.CAUSAL:
        return positions
    own = read_recipe(folder).max_tokens if kind is Kind.EMBEDDING else None
    stated = int(own or tokenizer.model_max_length)
    return stated if stated <= positions else positions - _RESERVED_POSITIONS


def _check_header(path: Path) -> None:
    try:
        safe_open(path, framework="pt")
    except SafetensorError as error:
        raise unusable_model(
            f"{path.name} is damaged or incomplete ({summary(error)}). Copy it again."
        ) from error


def _eos_ids(
    folder: Path, config: PreTrainedConfig, tokenizer: PreTrainedTokenizerBase
) -> frozenset[int]:
    stated = files.read_optional_json(folder / files.GENERATION_CONFIG).get("eos_token_id")
    if stated is None:
        stated = getattr(config, "eos_token_id", None)
    ids = [tokenizer.eos_token_id, *(stated if isinstance(stated, list) else [stated])]
    return frozenset(token for token in ids if isinstance(token, int))
