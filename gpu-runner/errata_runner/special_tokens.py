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
