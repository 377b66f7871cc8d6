"""One request while it is being answered."""

from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

import torch

from errata_runner.errors import RunnerError, not_finite
from errata_runner.kv_cache import RowCache
from errata_runner.model import Model
from errata_runner.protocol import Completion
from errata_runner.sampler import Sampler


class Row:
    def __init__(
        self,
        model: Model,
        prompt: list[int],
        sampler: Sampler,
        max_tokens: int,
        stop: tuple[str, ...],
        has_tools: bool,
    ) -> None:
        self.model = model
        self.tokens = list(prompt)
        # Covers every token but the last. Without it the row is read again from its start.
        self.cache: RowCache | None = None
        self.completion: Future[Completion] = Future()
        self._prompt_length = len(prompt)
        self._sampler = sampler
        self._max_tokens = max_tokens
        self._stop = stop
        self._has_tools = has_tools

    @property
    def done(self) -> bool:
        """Answered, failed, or abandoned by its client."""
        return self.completion.done()

    def advance(self, logits: torch.Tensor) -> None:
        if not logits.max().isfinite():
            self.fail(not_finite())
            return
        self.tokens.append(self._sampler.choose(logits))
        reply = self.tokens[self._prompt_length :]
        ended = reply[-1] in self.model.checkpoint.eos_ids
        text, stopped = self.model.replies.decode(
            reply[:-1] if ended else reply, self._stop, self._has_tools
        )
        if ended or stopped or len(reply) == self._max_tokens:
            completion = Completion(
                text, "stop" if ended or stopped else "length", self._prompt_length, len(reply)
            )
            # The client may leave at any moment, on another thread.
            with suppress(InvalidStateError):
                self.completion.set_result(completion)

    def fail(self, error: RunnerError) -> None:
        with suppress(InvalidStateError):
            self.completion.set_exception(error)
