"""An embedding model or a cross-encoder loaded onto the device."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoModelForSequenceClassification

from errata_runner.architecture import Kind
from errata_runner.checkpoint import Checkpoint, read_tokenizer
from errata_runner.embedding_recipe import read_recipe
from errata_runner.errors import unusable_model
from errata_runner.network import explained_load_failures, load_network

# One sequence: its `input_ids` and whatever else the network takes for each token.
Encoding = dict[str, list[int]]

_MAX_CHARACTERS_PER_TOKEN = 16


class Reranker(ABC):
    """Scores in three steps, so that only `read` needs the device, one batch at a time."""

    def __init__(self, name: str, checkpoint: Checkpoint, network: Any) -> None:
        self.name = name
        self.checkpoint = checkpoint
        self._network = network
        self._tokenizer = read_tokenizer(checkpoint.folder)
        # Encoding sets options on the tokenizer itself.
        self._lock = threading.Lock()
        # On CUDA an index out of range would break the device for every other request too.
        if len(self._tokenizer) > network.get_input_embeddings().weight.shape[0]:
            raise unusable_model(
                "The tokenizer has tokens for which the model has no embedding. "
                "Save the model with the tokenizer that it was trained with."
            )

    @abstractmethod
    def encode(self, query: str, documents: list[str]) -> list[Encoding]: ...

    def read(self, batch: Sequence[Encoding]) -> Tensor:
        """One vector for each sequence."""
        inputs = self._tokenizer.pad(list(batch), padding_side="right", return_tensors="pt")
        with torch.inference_mode():
            output = self._network(**inputs.to(self._network.device))
            return self._vectors(output, inputs["attention_mask"]).cpu()

    @abstractmethod
    def scores(self, vectors: Tensor) -> Tensor:
        """One score for each document, from vectors in the order of `encode`."""

    @abstractmethod
    def _vectors(self, output: Any, mask: Tensor) -> Tensor: ...

    def _tokenize(self, texts: list[str], pairs: list[str] | None = None) -> list[Encoding]:
        with self._lock:
            columns = self._tokenizer(
                texts,
                pairs,
                truncation=True,
                max_length=self.checkpoint.context_length,
                split_special_tokens=True,
                return_attention_mask=True,
            )
        return [{key: rows[index] for key, rows in columns.items()} for index in range(len(texts))]


class _Embedder(Reranker):
    def __init__(self, name: str, checkpoint: Checkpoint, device: str) -> None:
        super().__init__(
            name, checkpoint, load_network(AutoModel, checkpoint, device, ("pooler.",))
        )
        self._recipe = read_recipe(checkpoint.folder)

    def encode(self, query: str, documents: list[str]) -> list[Encoding]:
        return self._tokenize(self._recipe.texts(query, documents))

    def scores(self, vectors: Tensor) -> Tensor:
        return torch.cosine_similarity(vectors[:1], vectors[1:])

    def _vectors(self, output: Any, mask: Tensor) -> Tensor:
        return self._recipe.pool(output.last_hidden_state.float(), mask)


class _CrossEncoder(Reranker):
    def __init__(self, name: str, checkpoint: Checkpoint, device: str) -> None:
        network = load_network(AutoModelForSequenceClassification, checkpoint, device)
        super().__init__(name, checkpoint, network)

    def encode(self, query: str, documents: list[str]) -> list[Encoding]:
        # The query is tokenized again with every document, so a huge one is cut first.
        query = query[: self.checkpoint.context_length * _MAX_CHARACTERS_PER_TOKEN]
        return self._tokenize([query] * len(documents), documents)

    def scores(self, vectors: Tensor) -> Tensor:
        return vectors[:, 0]

    def _vectors(self, output: Any, mask: Tensor) -> Tensor:
        logits: Tensor = output.logits
        return logits.float()


def load_reranker(name: str, checkpoint: Checkpoint, device: str) -> Reranker:
    with explained_load_failures():
        load = _Embedder if checkpoint.kind is Kind.EMBEDDING else _CrossEncoder
        reranker = load(name, checkpoint, device)
        # A model that cannot run at all is refused here, as the model's fault.
        reranker.read(reranker.encode("query", ["document"]))
    return reranker
