"""Messages in the shape that transformers' chat templates expect."""

import hashlib
from collections.abc import Sequence

from errata_runner.json_values import object_or_text
from errata_runner.protocol import CALL_ID_LENGTH, Json, Message, ToolCall


def template_turns(messages: Sequence[Message]) -> list[Json]:
    turns: list[Json] = []
    names: dict[str, str] = {}
    for message in messages:
        turn: Json = {"role": message["role"], "content": message["content"]}
        if calls := message.get("tool_calls"):
            turn["tool_calls"] = [_call(call) for call in calls]
            names |= {call.id: call.name for call in calls}
        if "tool_call_id" in message:
            turn["tool_call_id"] = _short_id(message["tool_call_id"])
            turn["name"] = names.get(message["tool_call_id"], "")
        turns.append(turn)
    return turns


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": object_or_text(call.arguments)}
    return {"id": _short_id(call.id), "type": "function", "function": function}


def _short_id(call_id: str) -> str:
    return hashlib.sha256(call_id.encode()).hexdigest()[:CALL_ID_LENGTH]
