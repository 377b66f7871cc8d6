"""Messages to token ids."""

import re
import threading
import uuid
from collections.abc import Sequence
from contextlib import suppress

from transformers import PreTrainedTokenizerBase

from errata_runner import plain_layout, tool_layout
from errata_runner.errors import RunnerError, invalid_request, summary, unusable_model
from errata_runner.json_values import MAX_DEPTH, map_strings
from errata_runner.protocol import Json, Message, ToolCall
from errata_runner.special_tokens import is_reasoning_tag, special_tokens
from errata_runner.template_turns import template_turns


class PromptEncoder:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self._tokenizer = tokenizer
        # Encoding sets options on the tokenizer itself.
        self._lock = threading.Lock()
        self._special_ids = special_tokens(tokenizer)
        longest_first = sorted(self._special_ids, key=len, reverse=True)
        self._special = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        try:
            self._render([Message(role="user", content="Hello")])
        except RunnerError as error:
            raise unusable_model(
                f"The chat template fails on a single user message "
                f"({summary(error.__cause__ or error)}). Repair or remove it."
            ) from error
        self._has_system_role = self._keeps_system_message()
        self._renders_tools, self._has_system_role_with_tools = self._probe_tools()
        # A chat template writes its own BOS; the plain layout gets the tokenizer's.
        opening = tokenizer.encode("a")[:1]
        adds_bos = not tokenizer.chat_template and opening == [tokenizer.bos_token_id]
        self._opening = opening if adds_bos else []

    def encode(self, messages: Sequence[Message], tools: Sequence[Json] = ()) -> list[int]:
        mask = uuid.uuid4().hex
        text = self._conversation(messages, tools, mask)
        if mask not in text:
            return self._opening + self._tokenize(text, literally=False)
        # The special tokens still in sight are the template's; what was typed goes back as text.
        ids = list(self._opening)
        for piece in self._special.split(text):
            if piece in self._special_ids:
                ids.append(self._special_ids[piece])
            else:
                ids += self._tokenize(_unmask(piece, mask), literally=True)
        return ids

    def _conversation(self, messages: Sequence[Message], tools: Sequence[Json], mask: str) -> str:
        if tools and self._renders_tools:
            # A template may refuse what a model really wrote: broken arguments, or two calls.
            with suppress(RunnerError):
                keep = self._has_system_role_with_tools
                return self._render(
                    messages if keep else _fold_system_messages(messages), tools, mask
                )
        flat = tool_layout.flatten(messages, tools)
        return self._render(
            flat if self._has_system_role else _fold_system_messages(flat), (), mask
        )

    def _mask_special_tokens(self, value: Json, mask: str) -> Json:
        def hide(match: re.Match[str]) -> str:
            if value.get("role") == "assistant" and is_reasoning_tag(match[0]):
                return match[0]
            return f"{mask}{match[0].encode().hex()}z"

        # Arguments may be MAX_DEPTH deep themselves, and lie inside a turn.
        masked: Json = map_strings(value, lambda text: self._special.sub(hide, text), 2 * MAX_DEPTH)
        return masked

    def _tokenize(self, text: str, literally: bool) -> list[int]:
        with self._lock:
            ids: list[int] = self._tokenizer.encode(
                text, add_special_tokens=False, split_special_tokens=literally, verbose=False
            )
        return ids

    def _render(
        self, messages: Sequence[Message], tools: Sequence[Json] = (), mask: str = ""
    ) -> str:
        turns = [self._mask_special_tokens(turn, mask) for turn in template_turns(messages)]
        if not self._tokenizer.chat_template:
            return plain_layout.render(
                [Message(role=turn["role"], content=turn["content"]) for turn in turns]
            )
        try:
            text = self._tokenizer.apply_chat_template(
                turns,
                tools=[self._mask_special_tokens(tool, mask) for tool in tools] or None,
                add_generation_prompt=True,
                tokenize=False,
            )
        except Exception as error:
            raise invalid_request(
                f"The model's chat template refuses these messages ({summary(error)}). "
                "Check their roles and order."
            ) from error
        return str(text)

    def _keeps_system_message(self) -> bool:
        """Some templates raise on a system message, and some drop it in silence."""
        system = Message(role="system", content=uuid.uuid4().hex)
        try:
            return system["content"] in self._render([system, Message(role="user", content="Hi")])
        except RunnerError:
            return False

    def _probe_tools(self) -> tuple[bool, bool]:
        """Whether the template shows tools, calls and results, and a system message with them."""
        if not self._tokenizer.chat_template:
            return False, False
        system, described, argument, result = (uuid.uuid4().hex for _ in range(4))
        parameters = {"type": "object", "properties": {"x": {"type": "string", "description": "X"}}}
        function = {"name": "probe", "description": described, "parameters": parameters}
        call = ToolCall("1", "probe", f'{{"x": "{argument}"}}')
        messages = [
            Message(role="system", content=system),
            Message(role="user", content="Hi"),
            Message(role="assistant", content="", tool_calls=[call]),
            Message(role="tool", content=result, tool_call_id=call.id),
        ]
        for attempt in (messages, messages[1:]):
            with suppress(RunnerError):
                text = self._render(attempt, [{"type": "function", "function": function}])
                return all(part in text for part in (described, argument, result)), system in text
        return False, False


def _unmask(text: str, mask: str) -> str:
    return re.sub(f"{mask}([0-9a-f]+)z", lambda match: bytes.fromhex(match[1]).decode(), text)


def _fold_system_messages(messages: Sequence[Message]) -> list[Message]:
    system = [message["content"] for message in messages if message["role"] == "system"]
    turns = [message for message in messages if message["role"] != "system"]
    for index, turn in enumerate(turns):
        if turn["role"] == "user":
            turns[index] = Message(role="user", content="\n\n".join([*system, turn["content"]]))
            return turns
    return [Message(role="user", content="\n\n".join(system)), *turns] if system else turns
