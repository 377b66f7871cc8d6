"""Reads a model's config, and refuses what the runner cannot or must not run."""

from enum import Enum
from pathlib import Path

from transformers import CONFIG_MAPPING, AutoConfig, PreTrainedConfig
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    MODEL_FOR_MASKED_LM_MAPPING_NAMES,
)

from errata_runner import files
from errata_runner.embedding_recipe import read_recipe
from errata_runner.errors import summary, unusable_model

_GENERATING_HEADS = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")
# These send transformers to files other than the ones that are checked and hashed.
_REDIRECTIONS = ("transformers_weights", "configuration_files")


class Kind(Enum):
    CAUSAL = "a causal language model"
    EMBEDDING = "an embedding model"
    CROSS_ENCODER = "a cross-encoder"


def read_config(folder: Path) -> PreTrainedConfig:
    if not (folder / files.CONFIG).is_file():
        raise unusable_model(
            f"The model has no {files.CONFIG}. Name a model saved in transformers' format."
        )
    fields = files.read_json(folder / files.CONFIG)
    model_type = str(fields.get("model_type"))
    if model_type not in CONFIG_MAPPING:
        cause = "needs remote code, which is never run" if "auto_map" in fields else "is unknown"
        raise unusable_model(
            f"The architecture {model_type!r} {cause}. Use one that is built into transformers."
        )
    if fields.get("quantization_config"):
        raise unusable_model("The weights are quantized. Use the model's unquantized release.")
    for key in _REDIRECTIONS:
        if key in fields:
            raise unusable_model(f"{files.CONFIG} names other files in `{key}`. Remove that field.")
    try:
        config: PreTrainedConfig = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:
        raise unusable_model(
            f"{files.CONFIG} is not valid ({summary(error)}). Save the model again."
        ) from error
    return config


def read_kind(folder: Path) -> Kind:
    config = read_config(folder)
    if _is_cross_encoder(config):
        return Kind.CROSS_ENCODER
    # Before the causal test, because some embedding models keep a causal model's config.
    if (folder / files.MODULES).is_file() and not config.is_encoder_decoder:
        read_recipe(folder)
        return Kind.EMBEDDING
    if _is_causal(config):
        return Kind.CAUSAL
    raise unusable_model(
        f"{(config.architectures or [config.model_type])[0]} is not a decoder-only causal language "
        "model, a sentence-transformers embedding model or a cross-encoder with one score. "
        "Use one that is, or serve this one behind an endpoint."
    )


def _is_cross_encoder(config: PreTrainedConfig) -> bool:
    return (
        config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES
        and config.num_labels == 1
        and any(name.endswith("ForSequenceClassification") for name in config.architectures or [])
    )


def _is_causal(config: PreTrainedConfig) -> bool:
    causal_class = MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(config.model_type)
    if causal_class is None or config.is_encoder_decoder:
        return False
    # transformers can put a causal head on BERT and its kin, which were not trained for one.
    if config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        return bool(getattr(config, "is_decoder", False))
    return any(
        name == causal_class or name.endswith(_GENERATING_HEADS)
        for name in config.architectures or [causal_class]
    )
