"""Token ids to the text of a reply."""

from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from errata_runner import plain_layout, tool_calls
from errata_runner.special_tokens import is_reasoning_tag, special_tokens


class ReplyDecoder:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self._tokenizer = tokenizer
        self._plain = not tokenizer.chat_template
        specials = special_tokens(tokenizer)
        # Reasoning tags stay, or the service could not tell reasoning from the answer.
        self._hidden = {index for text, index in specials.items() if not is_reasoning_tag(text)}
        self._hidden_with_tools = self._hidden - {specials.get(mark) for mark in tool_calls.MARKS}

    def decode(
        self, tokens: Sequence[int], stop: Sequence[str], has_tools: bool = False
    ) -> tuple[str, bool]:
        """The text before the first stop string, and whether there was one."""
        hidden = self._hidden_with_tools if has_tools else self._hidden
        shown = [token for token in tokens if token not in hidden]
        text = str(self._tokenizer.decode(shown, clean_up_tokenization_spaces=False))
        if self._plain:
            stop = (*stop, *plain_layout.NEXT_TURN)
        end = min((at for string in stop if (at := text.find(string)) >= 0), default=None)
        return (text[:end].strip() if self._plain else text[:end]), end is not None
