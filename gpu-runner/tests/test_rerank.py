import json

import pytest
import torch
from tiny_models import EMBEDDER_CONTEXT, edit_json, save_cross_encoder, save_embedder
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from errata_runner.reranker import Reranker

QUERY = "Who wrote it?"
DOCUMENTS = ["Short.", "A rather longer passage.", "", "Something else", "long " * 200]


@pytest.fixture
def embedder(tmp_path):
    return save_embedder(tmp_path / "embedder")


@pytest.fixture
def cross_encoder(tmp_path):
    return save_cross_encoder(tmp_path / "cross-encoder")


async def rerank(runner, model, **body):
    defaults = {"model": model, "query": QUERY, "documents": DOCUMENTS}
    return await runner.post("/v1/rerank", defaults | body)


async def scores(runner, model, **body):
    """By index, best first."""
    status, answer = await rerank(runner, model, **body)
    assert status == 200, answer
    return {result["index"]: result["relevance_score"] for result in answer["results"]}


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ("mean_tokens", lambda states: states.mean(0)),
        ("cls_token", lambda states: states[0]),
        ("max_tokens", lambda states: states.amax(0)),
        ("lasttoken", lambda states: states[-1]),
    ],
)
async def test_an_embedder_scores_by_its_own_pooling_and_length(runner, tmp_path, pooling, pool):
    folder = save_embedder(tmp_path / "embedder", pooling)
    tokenizer, network = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)

    def embed(text):
        ids = torch.tensor([tokenizer.encode(text)[:EMBEDDER_CONTEXT]])
        return pool(network(ids).last_hidden_state[0])

    expected = [torch.cosine_similarity(embed(QUERY), embed(text), 0).item() for text in DOCUMENTS]
    assert await scores(runner, folder) == pytest.approx(dict(enumerate(expected)), abs=1e-4)


async def test_an_embedders_prompts_are_used(runner, embedder):
    expected = await scores(runner, embedder, query="q: a", documents=["d: b"])
    prompts = {"prompts": {"query": "q: ", "document": "d: "}}
    (embedder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    assert await scores(runner, embedder, query="a", documents=["b"]) == expected


async def test_a_cross_encoder_scores_by_its_logit(runner, cross_encoder):
    tokenizer = AutoTokenizer.from_pretrained(cross_encoder)
    network = AutoModelForSequenceClassification.from_pretrained(cross_encoder)
    limit = (await runner.resolve(model=cross_encoder))[1]["context_length"]
    options = {"truncation": True, "max_length": limit, "return_tensors": "pt"}
    expected = [
        network(**tokenizer([QUERY], [text], **options)).logits.item() for text in DOCUMENTS
    ]
    assert await scores(runner, cross_encoder) == pytest.approx(dict(enumerate(expected)), abs=1e-4)


async def test_the_best_come_first_and_ties_keep_their_order(runner, cross_encoder):
    ranking = await scores(runner, cross_encoder, documents=DOCUMENTS * 3)
    assert list(ranking) == sorted(range(15), key=lambda index: -ranking[index % 5])
    top = await scores(runner, cross_encoder, documents=DOCUMENTS * 3, top_n=2)
    assert list(top) == list(ranking)[:2]
    assert await scores(runner, cross_encoder, documents=[]) == {}


async def test_batches_are_sorted_and_bounded(runner, cross_encoder, monkeypatch):
    await scores(runner, cross_encoder)
    batches, read = [], Reranker.read

    def recorded(self, batch):
        batches.append([len(encoding["input_ids"]) for encoding in batch])
        return read(self, batch)

    monkeypatch.setattr(Reranker, "read", recorded)
    await scores(runner, cross_encoder, documents=["x" * n for n in range(0, 200, 5)])
    lengths = [length for batch in batches for length in batch]
    assert len(lengths) == 40
    assert lengths == sorted(lengths, reverse=True)
    assert max(len(batch) * batch[0] for batch in batches) <= 2048


async def test_rerankers_evict_no_chat_model_nor_each_other(start, embedder, cross_encoder):
    runner = await start(max_models=1)
    await runner.reply()
    await scores(runner, embedder)
    await scores(runner, cross_encoder)
    assert await runner.loaded() == {runner.model, str(embedder), str(cross_encoder)}


async def test_a_model_of_the_wrong_kind_is_refused_unloaded(runner, embedder, cross_encoder):
    for (status, body), kind in [
        (await runner.chat(model=embedder), "is an embedding model"),
        (await runner.chat(model=cross_encoder), "is a cross-encoder"),
        (await rerank(runner, runner.model), "is a causal language model"),
    ]:
        assert (status, body["error"]["code"]) == (422, "unusable_model")
        assert kind in body["error"]["message"]
    assert await runner.loaded() == set()


async def test_the_fingerprint_covers_the_pooling(runner, embedder):
    fingerprint = (await runner.resolve(model=embedder))[1]["fingerprint"]
    assert (await rerank(runner, embedder, fingerprint=fingerprint))[0] == 200
    edit_json(embedder / "1_Pooling/config.json", pooling_mode="cls")
    assert (await rerank(runner, embedder, fingerprint=fingerprint))[0] == 409


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("modules.json", [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]),
        ("1_Pooling/config.json", {"pooling_mode_weightedmean_tokens": True}),
    ],
)
async def test_an_unknown_recipe_is_refused(runner, embedder, name, content):
    (embedder / name).write_text(json.dumps(content))
    status, body = await runner.resolve(model=embedder)
    assert status == 422
    assert name in body["error"]["message"]


@pytest.mark.parametrize(
    ("error", "code"), [(MemoryError(), "out_of_memory"), (ValueError(), "rerank_failed")]
)
async def test_a_failure_is_reported(runner, embedder, monkeypatch, error, code):
    await scores(runner, embedder)

    def fail(self, batch):
        raise error

    monkeypatch.setattr(Reranker, "read", fail)
    assert (await rerank(runner, embedder))[1]["error"]["code"] == code


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("query", None),
        ("documents", "a"),
        ("documents", [1]),
        ("documents", [""] * 1001),
        ("top_n", 0),
    ],
)
async def test_a_bad_field_is_named(runner, key, value):
    status, body = await rerank(runner, runner.model, **{key: value})
    assert status == 400
    assert f"`{key}`" in body["error"]["message"]
