"""A tokenizer's special tokens."""

import re

from transformers import PreTrainedTokenizerBase

_REASONING_TAG = re.compile(
    r"[<\[◁][|/]*(\w+[_:])?(think|thinking|thought|reasoning)(_\w+)?\|?[>\]▷]", re.IGNORECASE
)


def special_tokens(tokenizer: PreTrainedTokenizerBase) -> dict[str, int]:
    added = tokenizer.added_tokens_decoder
    return {token.content: index for index, token in added.items() if token.special}


def is_reasoning_tag(token: str) -> bool:
    return _REASONING_TAG.fullmatch(token) is not None


def end_of_reasoning(reply: str) -> int:
    """Where the answer starts. The opening tag may have been part of the prompt."""
    tags = _REASONING_TAG.finditer(reply)
    first = next(tags, None)
    if first is None:
        return 0
    if "/" in first[0] or "end" in first[0].lower():
        return first.end()
    if reply[: first.start()].strip():
        return 0
    return next((tag.end() for tag in tags), len(reply))
