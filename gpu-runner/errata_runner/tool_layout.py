"""The one layout of tools, calls and results for models whose template has none."""

from collections.abc import Sequence

from errata_runner.json_values import object_or_text, write
from errata_runner.protocol import Json, Message, ToolCall

_INSTRUCTION = """You can call these tools:
{tools}

To call one, reply with:
<tool_call>{{"name": "the tool's name", "arguments": {{"parameter": "value"}}}}</tool_call>"""


def flatten(messages: Sequence[Message], tools: Sequence[Json]) -> list[Message]:
    """The same conversation as text, in system, user and assistant turns."""
    turns: list[Message] = []
    after_result = False
    for message in messages:
        turn = _turn(message)
        # Some templates refuse two user turns in a row.
        if after_result and turn["role"] == "user":
            turns[-1]["content"] += f"\n{turn['content']}"
        else:
            turns.append(turn)
        after_result = message["role"] == "tool"
    if tools:
        text = _INSTRUCTION.format(tools="\n".join(write(tool["function"]) for tool in tools))
        if turns[0]["role"] == "system":
            turns[0]["content"] += f"\n\n{text}"
        else:
            turns.insert(0, Message(role="system", content=text))
    return turns


def _turn(message: Message) -> Message:
    if message["role"] == "tool":
        return Message(role="user", content=f"<tool_response>{message['content']}</tool_response>")
    parts = [message["content"], *map(_call, message.get("tool_calls", []))]
    return Message(role=message["role"], content="\n".join(filter(None, parts)))


def _call(call: ToolCall) -> str:
    body = {"name": call.name, "arguments": object_or_text(call.arguments)}
    return f"<tool_call>{write(body)}</tool_call>"
