"""Which files make up a model, and their hashes."""

import functools
import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from errata_runner.errors import summary, unusable_model

CONFIG = "config.json"
GENERATION_CONFIG = "generation_config.json"
WEIGHTS = "model.safetensors"
WEIGHTS_INDEX = "model.safetensors.index.json"
MODULES = "modules.json"
POOLING = "1_Pooling/config.json"
EMBEDDING_INPUT = "sentence_bert_config.json"
EMBEDDING_PROMPTS = "config_sentence_transformers.json"
VOCABULARIES = (
    "tokenizer.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "vocab.json",
    "vocab.txt",
)
DESCRIPTIONS = (
    CONFIG,
    GENERATION_CONFIG,
    WEIGHTS_INDEX,
    *VOCABULARIES,
    "merges.txt",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
    MODULES,
    POOLING,
    EMBEDDING_INPUT,
    EMBEDDING_PROMPTS,
)


class FileVersion(NamedTuple):
    path: Path
    size: int
    modified_ns: int
    # Catches a copy that preserves modification times.
    changed_ns: int


def list_versions(folder: Path) -> tuple[FileVersion, ...]:
    """Every file that decides what the model replies."""
    weights = [folder / name for name in weight_names(folder)]
    for path in weights:
        if not path.is_file():
            raise unusable_model(f"The weights file {path.name} is missing. Copy the whole model.")
    descriptions = [folder / name for name in DESCRIPTIONS if (folder / name).is_file()]
    return tuple(_version(path) for path in descriptions + weights)


def weight_names(folder: Path) -> list[str]:
    if (folder / WEIGHTS).is_file():
        return [WEIGHTS]
    if not (folder / WEIGHTS_INDEX).is_file():
        raise unusable_model(
            f"The model has no {WEIGHTS}. Pickled weights (.bin, .pt) can run code and are never "
            "opened. Convert the weights to safetensors."
        )
    shards = read_json(folder / WEIGHTS_INDEX).get("weight_map")
    if not isinstance(shards, dict) or not shards or not all(map(_is_shard, shards.values())):
        raise unusable_model(
            f"{WEIGHTS_INDEX} must list only safetensors files beside it. Save the model again."
        )
    return sorted(set(shards.values()))


def read_json(path: Path) -> dict[str, Any]:
    value = read_json_value(path)
    if not isinstance(value, dict):
        raise unusable_model(f"{path.name} is not a JSON object. Save the model again.")
    return value


def read_optional_json(path: Path) -> dict[str, Any]:
    return read_json(path) if path.is_file() else {}


def read_json_value(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise unusable_model(
            f"{path.name} cannot be read ({summary(error)}). Save the model again."
        ) from error


@functools.lru_cache(maxsize=4096)
def sha256(version: FileVersion) -> str:
    with version.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _version(path: Path) -> FileVersion:
    status = path.stat()
    return FileVersion(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _is_shard(name: object) -> bool:
    return isinstance(name, str) and name.endswith(".safetensors") and Path(name).name == name
