"""Downloads from the Hugging Face hub."""

import glob
import hashlib
from collections.abc import Iterable
from pathlib import Path

import httpx2
from huggingface_hub import constants, errors, snapshot_download

from errata_runner import files
from errata_runner.architecture import read_kind
from errata_runner.errors import RunnerError, invalid_request, summary
from errata_runner.protocol import ModelReference


def download(reference: ModelReference) -> Path:
    folder = _fetch(reference, files.DESCRIPTIONS)
    # A model that cannot run is refused before its gigabytes are fetched.
    read_kind(folder)
    _fetch(reference, [files.WEIGHTS], commit=folder.name)
    return _fetch(reference, files.weight_names(folder), commit=folder.name)


def _fetch(reference: ModelReference, names: Iterable[str], commit: str | None = None) -> Path:
    try:
        return Path(
            snapshot_download(
                reference.name,
                revision=commit or reference.revision,
                allow_patterns=[glob.escape(name) for name in names],
                token=reference.hub_token or False,
                cache_dir=_cache_folder(reference.hub_token),
            )
        )
    except errors.HFValidationError as error:
        raise invalid_request(
            f"{reference.name!r} is not a hub repository's name. "
            "Write owner/name, or an absolute path for a local folder."
        ) from error
    except (OSError, httpx2.HTTPError, errors.XetDownloadError) as error:
        raise _explain(reference, error) from error


def _cache_folder(token: str | None) -> Path | None:
    """The cache answers without asking the hub, so what a token fetched is kept for it alone."""
    if token is None:
        return None
    return Path(constants.HF_HOME, "errata", hashlib.sha256(token.encode()).hexdigest()[:32])


def _explain(reference: ModelReference, error: Exception) -> RunnerError:
    name = reference.name
    # The library wraps the hub's answer when it has looked in the cache as well.
    answer = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) else error
    status = answer.response.status_code if isinstance(answer, errors.HfHubHTTPError) else None
    if isinstance(answer, errors.RevisionNotFoundError):
        message = f"{name} has no revision {reference.revision}. Check the commit, branch or tag."
        return RunnerError(404, "revision_not_found", message)
    if isinstance(answer, errors.GatedRepoError) or status == 403:
        message = (
            f"The hub refuses access to {name}. "
            "If it is gated, accept its terms there and give a hub token that may read it."
        )
        return RunnerError(403, "model_gated", message)
    if status in (401, 404):
        message = f"The hub has no model {name}. Check the name; if it is private, the hub token."
        return RunnerError(404, "model_not_found", message)
    message = (
        f"{name} could not be downloaded ({summary(answer or error)}). "
        "Check the runner's network and free disk space, then try again."
    )
    return RunnerError(503, "hub_unavailable", message)
