"""JSON that a client or a model wrote, and that ends up in a prompt."""

import json
import re
from collections.abc import Callable
from typing import Any

# Far below Python's recursion limit, which templates and `map_strings` share.
MAX_DEPTH = 64


def write(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def object_or_text(text: str) -> dict[str, Any] | str:
    """The object that the text spells, or else the text."""
    try:
        value = map_strings(json.loads(text), well_formed)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, dict) else text


def map_strings(value: Any, change: Callable[[str], str], depth: int = MAX_DEPTH) -> Any:
    """Keys included. Raises ValueError on a value nested deeper than `depth`."""
    if depth < 0:
        raise ValueError("nested too deeply")
    match value:
        case str():
            return change(value)
        case list():
            return [map_strings(item, change, depth - 1) for item in value]
        case dict():
            return {
                change(key): map_strings(item, change, depth - 1) for key, item in value.items()
            }
    return value


def well_formed(text: str) -> str:
    """JSON can carry lone surrogates, which tokenizers refuse."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
