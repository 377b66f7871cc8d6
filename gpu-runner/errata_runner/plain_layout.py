"""The one layout for models that have no chat template."""

from collections.abc import Sequence

from errata_runner.protocol import Message

_LABELS = {"system": "System:", "user": "User:", "assistant": "Assistant:"}

# A base model does not end its turn; it goes on to write the next one.
NEXT_TURN = tuple(f"\n{label}" for label in _LABELS.values())


def render(messages: Sequence[Message]) -> str:
    """Ends without a space, because tokenizers join a space to the word after it."""
    turns = [f"{_LABELS[message['role']]} {message['content']}" for message in messages]
    return "\n\n".join([*turns, _LABELS["assistant"]])


# Part of the fingerprint, so that a change of layout is a change of model.
IDENTITY = (render([Message(role=role, content="text") for role in _LABELS]), NEXT_TURN)
