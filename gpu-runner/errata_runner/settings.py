"""Settings from the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    secret: str = field(repr=False)
    max_models: int = 2
    max_rerankers: int = 2
    max_rows: int = 128
    # None leaves the choice to the device.
    cache_bytes: int | None = None


def read_settings(environment: Mapping[str, str]) -> Settings:
    def count(name: str) -> int | None:
        text = environment.get(name)
        if not text:
            return None
        if not text.isdecimal() or int(text) < 1:
            raise ValueError(f"{name} is {text!r}. Set it to a whole number above 0.")
        return int(text)

    secret = environment.get("ERRATA_RUNNER_SECRET")
    if not secret:
        raise ValueError("ERRATA_RUNNER_SECRET is not set. Set it to the service's runner secret.")
    cache_mb = count("ERRATA_RUNNER_CACHE_MB")
    return Settings(
        secret=secret,
        max_models=count("ERRATA_RUNNER_MAX_MODELS") or Settings.max_models,
        max_rerankers=count("ERRATA_RUNNER_MAX_RERANKERS") or Settings.max_rerankers,
        max_rows=count("ERRATA_RUNNER_MAX_ROWS") or Settings.max_rows,
        cache_bytes=cache_mb * 2**20 if cache_mb else None,
    )
