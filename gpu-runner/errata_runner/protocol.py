"""The chat and rerank protocols: requests are parsed here once, and trusted from then on."""

import re
import time
import uuid
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from errata_runner.errors import RunnerError, invalid_request
from errata_runner.json_values import MAX_DEPTH, map_strings, well_formed

Json = dict[str, Any]

# Mistral's templates refuse any other length.
CALL_ID_LENGTH = 9

_DTYPES = ("float32", "bfloat16")
_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_MAX_STOPS = 64
_MAX_DOCUMENTS = 1000
# Ignoring these would silently answer another question than the one asked.
_UNSUPPORTED = (
    "stream",
    "logprobs",
    "logit_bias",
    "frequency_penalty",
    "presence_penalty",
)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # JSON, unless the model wrote it wrongly.
    arguments: str


class Message(TypedDict):
    role: str
    content: str
    tool_calls: NotRequired[list[ToolCall]]
    tool_call_id: NotRequired[str]


@dataclass(frozen=True)
class ModelReference:
    name: str
    revision: str | None
    dtype: str | None
    hub_token: str | None = field(repr=False)


@dataclass(frozen=True)
class Sampling:
    temperature: float
    top_p: float
    seed: int | None


@dataclass(frozen=True)
class ChatRequest:
    model: ModelReference
    fingerprint: str | None
    messages: list[Message]
    tools: list[Json]
    sampling: Sampling
    max_tokens: int | None
    stop: tuple[str, ...]


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: Literal["stop", "length", "tool_calls"]
    prompt_tokens: int
    completion_tokens: int
    tool_calls: tuple[ToolCall, ...] = ()


@dataclass(frozen=True)
class RerankRequest:
    model: ModelReference
    fingerprint: str | None
    query: str
    documents: list[str]
    top_n: int | None


@dataclass(frozen=True)
class Relevance:
    index: int
    score: float


def parse_model_reference(body: Json, hub_token: str | None) -> ModelReference:
    name = _string(body, "model")
    if not name or not name.isprintable():
        raise invalid_request("`model` must be a hub repository or the absolute path of a folder.")
    revision = _string(body, "revision")
    if revision is not None and (".." in revision or not re.fullmatch(r"\w[\w./+-]*", revision)):
        raise invalid_request("`revision` must be a commit hash, a branch or a tag.")
    dtype = _string(body, "dtype")
    if dtype is not None and dtype not in _DTYPES:
        raise invalid_request(f"`dtype` must be {' or '.join(_DTYPES)}.")
    if hub_token and not re.fullmatch(r"[!-~]+", hub_token):
        raise invalid_request("The hub token has spaces or odd characters. Copy it again.")
    return ModelReference(name, revision, dtype, hub_token or None)


def parse_chat_request(body: Json, hub_token: str | None) -> ChatRequest:
    for key in _UNSUPPORTED:
        if body.get(key):
            raise invalid_request(f"The runner does not support `{key}`. Leave it out.")
    if _integer(body, "n") not in (None, 1):
        raise invalid_request("`n` must be 1. Send one request for each sample.")
    limit_key = (
        "max_tokens" if body.get("max_completion_tokens") is None else "max_completion_tokens"
    )
    max_tokens = _integer(body, limit_key)
    if max_tokens is not None and max_tokens < 1:
        raise invalid_request(f"`{limit_key}` must be at least 1.")
    messages = body.get("messages")
    if not isinstance(messages, list) or not messages:
        raise invalid_request("`messages` must be a list of at least one message.")
    return ChatRequest(
        model=parse_model_reference(body, hub_token),
        fingerprint=_string(body, "fingerprint"),
        messages=[_message(message, index) for index, message in enumerate(messages)],
        tools=_tools(body),
        sampling=Sampling(
            temperature=_number(body, "temperature", highest=2),
            top_p=_number(body, "top_p", highest=1),
            seed=_integer(body, "seed"),
        ),
        max_tokens=max_tokens,
        stop=_stop(body.get("stop")),
    )


def parse_rerank_request(body: Json, hub_token: str | None) -> RerankRequest:
    query = _string(body, "query")
    if query is None:
        raise invalid_request("`query` must be a string.")
    documents = body.get("documents")
    if (
        not isinstance(documents, list)
        or len(documents) > _MAX_DOCUMENTS
        or not all(isinstance(document, str) for document in documents)
    ):
        raise invalid_request(f"`documents` must be a list of up to {_MAX_DOCUMENTS} strings.")
    top_n = _integer(body, "top_n")
    if top_n is not None and top_n < 1:
        raise invalid_request("`top_n` must be at least 1. Leave it out to get every document.")
    return RerankRequest(
        model=parse_model_reference(body, hub_token),
        fingerprint=_string(body, "fingerprint"),
        query=well_formed(query),
        documents=[well_formed(document) for document in documents],
        top_n=top_n,
    )


def ranking_body(ranking: list[Relevance]) -> Json:
    return {"results": [{"index": item.index, "relevance_score": item.score} for item in ranking]}


def completion_body(model: str, fingerprint: str, completion: Completion) -> Json:
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "system_fingerprint": fingerprint,
        "choices": [
            {
                "index": 0,
                "message": _reply_message(completion),
                "finish_reason": completion.finish_reason,
            }
        ],
        "usage": {
            "prompt_tokens": completion.prompt_tokens,
            "completion_tokens": completion.completion_tokens,
            "total_tokens": completion.prompt_tokens + completion.completion_tokens,
        },
    }


def error_body(error: RunnerError) -> Json:
    kind = "server_error" if error.status >= 500 else "invalid_request_error"
    return {"error": {"message": str(error), "type": kind, "code": error.code}}


def _reply_message(completion: Completion) -> Json:
    if not completion.tool_calls:
        return {"role": "assistant", "content": completion.text}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments},
        }
        for call in completion.tool_calls
    ]
    return {"role": "assistant", "content": completion.text or None, "tool_calls": calls}


def _string(body: Json, key: str) -> str | None:
    value = body.get(key)
    if value is None or isinstance(value, str):
        return value
    raise invalid_request(f"`{key}` must be a string.")


def _integer(body: Json, key: str) -> int | None:
    value = body.get(key)
    if value is None or type(value) is int:
        return value
    raise invalid_request(f"`{key}` must be a whole number.")


def _number(body: Json, key: str, highest: int) -> float:
    value = body.get(key)
    if value is None:
        return 1.0
    if type(value) in (int, float) and 0 <= value <= highest:
        return float(value)
    raise invalid_request(f"`{key}` must be a number from 0 to {highest}.")


def _tools(body: Json) -> list[Json]:
    choice = body.get("tool_choice")
    if choice not in (None, "auto", "none"):
        raise invalid_request("`tool_choice` must be auto or none. The runner cannot force a call.")
    tools = [] if body.get("tools") is None else body["tools"]
    if not isinstance(tools, list):
        raise invalid_request("`tools` must be a list.")
    parsed = [_tool(tool, index) for index, tool in enumerate(tools)]
    return [] if choice == "none" else parsed


def _tool(value: object, index: int) -> Json:
    match value:
        case {"type": "function", "function": {"name": str(name)} as function} if name:
            try:
                return {"type": "function", "function": map_strings(function, well_formed)}
            except ValueError as error:
                raise invalid_request(
                    f"`tools[{index}]` is nested over {MAX_DEPTH} deep. Flatten its schema."
                ) from error
    raise invalid_request(f'`tools[{index}]` needs `type` "function" and a `function.name`.')


def _message(value: object, index: int) -> Message:
    match value:
        case {"role": "assistant", "tool_calls": calls, **rest} if calls:
            if not isinstance(calls, list):
                raise invalid_request(f"`messages[{index}].tool_calls` must be a list.")
            return Message(
                role="assistant",
                content=_content(rest.get("content") or "", index),
                tool_calls=[_tool_call(call, index) for call in calls],
            )
        case {"role": "tool", "tool_call_id": str(call_id), "content": content}:
            return Message(
                role="tool", content=_content(content, index), tool_call_id=well_formed(call_id)
            )
        case {"role": str(role), "content": content} if role in _ROLES:
            return Message(role=_ROLES[role], content=_content(content, index))
    raise invalid_request(
        f"`messages[{index}]` needs `content` and a `role`: system, user, assistant, "
        "or tool with a `tool_call_id`."
    )


def _tool_call(value: object, index: int) -> ToolCall:
    match value:
        case {"id": str(call_id), "function": {"name": str(name), "arguments": str(arguments)}}:
            return ToolCall(well_formed(call_id), well_formed(name), well_formed(arguments))
    raise invalid_request(
        f"`messages[{index}].tool_calls` each need `id`, `function.name` and "
        "`function.arguments` as strings."
    )


def _content(value: object, index: int) -> str:
    match value:
        case str(text):
            return well_formed(text)
        case list(parts):
            return well_formed("\n".join(_text_part(part, index) for part in parts))
    raise invalid_request(f"`messages[{index}]` needs text as `content`.")


def _text_part(part: object, index: int) -> str:
    match part:
        case {"type": "text", "text": str(text)}:
            return text
    raise invalid_request(f"`messages[{index}]` has a part that is not text. Send text only.")


def _stop(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    stops = value if isinstance(value, list) else [value]
    if len(stops) > _MAX_STOPS or not all(isinstance(stop, str) and stop for stop in stops):
        raise invalid_request(f"`stop` must be a non-empty string, or up to {_MAX_STOPS} of them.")
    return tuple(well_formed(str(stop)) for stop in stops)
