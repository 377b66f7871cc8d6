"""From a chat request to its completion."""

import asyncio

from errata_runner.errors import RunnerError, invalid_request
from errata_runner.model import Model
from errata_runner.protocol import ChatRequest, Completion
from errata_runner.row import Row
from errata_runner.sampler import Sampler
from errata_runner.scheduler import Scheduler
from errata_runner.tool_calls import with_tool_calls


async def complete(request: ChatRequest, model: Model, scheduler: Scheduler) -> Completion:
    prompt = await asyncio.to_thread(model.prompts.encode, request.messages, request.tools)
    context_length = model.checkpoint.context_length
    room = context_length - len(prompt)
    if room < 1:
        raise RunnerError(
            400,
            "context_length_exceeded",
            f"The prompt has {len(prompt)} tokens, which leaves no room for a reply in the model's "
            f"context of {context_length}. Shorten it or use fewer shots.",
        )
    if not prompt:
        raise invalid_request("The messages make an empty prompt. Send some text.")
    # On CUDA an index out of range would break the device for every other request too.
    if max(prompt) >= model.vocabulary_size:
        raise invalid_request(
            f"The prompt has token {max(prompt)}, for which the model has no embedding. "
            "Save the model with the tokenizer that it was trained with."
        )
    max_tokens = min(request.max_tokens or room, room)
    has_tools = bool(request.tools)
    completion = await scheduler.complete(
        Row(model, prompt, Sampler(request.sampling), max_tokens, request.stop, has_tools)
    )
    return with_tool_calls(completion) if has_tools else completion
