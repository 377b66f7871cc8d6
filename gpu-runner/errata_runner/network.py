"""Loads a checkpoint's weights, without running any code that came with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from errata_runner.architecture import read_config
from errata_runner.checkpoint import Checkpoint
from errata_runner.device import is_out_of_memory
from errata_runner.errors import RunnerError, out_of_memory, summary, unusable_model


@contextmanager
def explained_load_failures() -> Iterator[None]:
    try:
        yield
    except RunnerError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise out_of_memory("this model") from error
        raise unusable_model(
            f"The model cannot be run ({summary(error)}). Check that it works in transformers."
        ) from error


def load_network(
    auto_class: Any, checkpoint: Checkpoint, device: str, unused: tuple[str, ...] = ()
) -> Any:
    """Tensors whose names start with one of `unused` may be missing."""
    loaded: Any = auto_class.from_pretrained(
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
    faulty = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
    absent = sorted(key for key in faulty if not key.startswith(unused))
    if absent:
        raise unusable_model(
            f"{len(absent)} of the model's tensors are missing or have the wrong shape, such as "
            f"{absent[0]}. Save the whole model, with the config that it was trained with."
        )
    return network.to(device)
