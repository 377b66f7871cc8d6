"""Chooses one request's tokens."""

import secrets

import torch

from errata_runner.protocol import Sampling

# Below this, dividing by the temperature overflows, and the choice is greedy in effect.
_GREEDY_BELOW = 1e-5


class Sampler:
    def __init__(self, sampling: Sampling) -> None:
        self._sampling = sampling
        self._generator: torch.Generator | None = None

    def choose(self, logits: torch.Tensor) -> int:
        temperature, top_p = self._sampling.temperature, self._sampling.top_p
        if temperature < _GREEDY_BELOW:
            return int(logits.argmax())
        probabilities = torch.softmax(logits / temperature, dim=-1)
        if top_p < 1:
            ranked, order = probabilities.sort(descending=True, stable=True)
            probabilities[order[1:][ranked.cumsum(0)[:-1] >= top_p]] = 0
        # Each token races with noise of its own. Unlike a draw from the cumulative distribution,
        # the winner survives the rounding differences between one batch and another.
        noise = torch.empty_like(probabilities).exponential_(generator=self._seeded(logits.device))
        return int((probabilities / noise.clamp_min(1e-30)).argmax())

    def _seeded(self, device: torch.device) -> torch.Generator:
        if self._generator is None:
            seed = secrets.randbits(64) if self._sampling.seed is None else self._sampling.seed
            self._generator = torch.Generator(device).manual_seed(seed % 2**64)
        return self._generator
