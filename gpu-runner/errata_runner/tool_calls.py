"""Reads tool calls out of a reply, in Hermes' and Qwen's, Llama's or Mistral's notation."""

import hashlib
import json
import re
from dataclasses import replace
from typing import Any

from errata_runner.json_values import write
from errata_runner.protocol import CALL_ID_LENGTH, Completion, ToolCall
from errata_runner.special_tokens import end_of_reasoning

_OPENINGS = ("<tool_call>", "[TOOL_CALLS]", "<|python_tag|>")
_CLOSING = "</tool_call>"
# Many tokenizers hold these as special tokens, which a reply would otherwise lose.
MARKS = (*_OPENINGS, _CLOSING, "[CALL_ID]", "[ARGS]")

_OPENING = re.compile("|".join(map(re.escape, _OPENINGS)))
_END = re.compile(rf"{re.escape(_CLOSING)}|(?={_OPENING.pattern})|\Z")
_SEPARATOR = re.compile(r"[\s;]*")
# Llama's call has no mark, so only its keys tell it from an answer in JSON.
_BARE_CALL = re.compile(
    r'\s*\{\s*("type"\s*:\s*"function"\s*,\s*)?"name"\s*:\s*"[^"]*"\s*,\s*"(parameters|arguments)"'
)
_NAME_BEFORE_ARGUMENTS = re.compile(r"\s*([\w.-]+)(?:\[CALL_ID\]\w*)?\[ARGS\]")
_NAME_GUESSES = (
    re.compile(r"""\b(?:name|function)["']?\s*[:=]\s*["']?([\w.-]+)"""),
    re.compile(r"^([\w.-]+)\s*(?:[({\n]|$)"),
)

# A name, and arguments as text.
_Call = tuple[str, str]


def with_tool_calls(completion: Completion) -> Completion:
    """Moves the calls out of the text. One that the model only thought about is not a call."""
    text = completion.text
    at = end_of_reasoning(text)
    prose = [text[:at]]
    found: list[_Call] = []
    if _BARE_CALL.match(text, at):
        found, at = _read_calls(text, at)
    while opening := _OPENING.search(text, at):
        prose.append(text[at : opening.start()])
        calls, at = _read_calls(text, opening.end())
        found += calls
    if not found:
        return completion
    return replace(
        completion,
        text="".join([*prose, text[at:]]).strip(),
        finish_reason="tool_calls",
        tool_calls=tuple(
            ToolCall(_call_id(completion, index), *call) for index, call in enumerate(found)
        ),
    )


def _read_calls(text: str, start: int) -> tuple[list[_Call], int]:
    """The calls that begin at `start`, at least one, and where they end."""
    named = _NAME_BEFORE_ARGUMENTS.match(text, start)
    if named:
        start = named.end()
    # JSON is read before the end is sought, because a string in it may hold a mark.
    values, at = _leading_values(text, start)
    end = _END.search(text, at)
    assert end, "the end of the text always matches"
    raw = text[start : end.start()].strip()
    if named:
        return [(named[1], raw)], end.end()
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    calls = [_call(item) for item in items]
    rest = text[at : end.start()].strip().removeprefix(";").lstrip()
    # Before a closing tag, anything left over is part of a broken call; elsewhere it is prose.
    if not calls or (rest and end[0]):
        return [_broken_call(raw)], end.end()
    if rest.startswith("{"):
        return [*calls, _broken_call(rest)], end.end()
    return calls, at if rest else end.end()


def _leading_values(text: str, at: int) -> tuple[list[Any], int]:
    values = []
    while (gap := _SEPARATOR.match(text, at)) and text.startswith(("{", "["), gap.end()):
        try:
            value, at = json.JSONDecoder().raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            break
        values.append(value)
    return values, at


def _call(value: object) -> _Call:
    match value:
        case {"name": str(name), **fields}:
            arguments = fields.get("arguments", fields.get("parameters", {}))
            return name, arguments if isinstance(arguments, str) else write(arguments)
    return _broken_call(write(value))


def _broken_call(raw: str) -> _Call:
    names = (match[1] for guess in _NAME_GUESSES if (match := guess.search(raw)))
    return next(names, ""), raw


def _call_id(completion: Completion, index: int) -> str:
    """Not random: ids return in later requests, which must repeat when a conversation does."""
    seed = write([completion.prompt_tokens, completion.text, index])
    return hashlib.sha256(seed.encode()).hexdigest()[:CALL_ID_LENGTH]
