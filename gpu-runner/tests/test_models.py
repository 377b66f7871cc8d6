import asyncio
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_models import CONTEXT, edit_json, save_model


@pytest.fixture
def folder(llama, tmp_path):
    return shutil.copytree(llama, tmp_path / "model")


async def test_resolve_describes_a_model_without_loading_it(runner, folder):
    _, body = await runner.resolve()
    assert (await runner.resolve(model=folder))[1] == body
    assert len(bytes.fromhex(body.pop("fingerprint"))) == 32
    assert body == {"dtype": "float32", "context_length": CONTEXT, "has_chat_template": True}
    assert await runner.loaded() == set()


async def test_the_fingerprint_covers_everything_that_decides_a_reply(runner, folder):
    seen = []

    async def note(**body):
        seen.append((await runner.resolve(model=folder, **body))[1]["fingerprint"])

    await note()
    await note(dtype="bfloat16")
    save_model(folder, seed=1)
    await note()
    edit_json(folder / "config.json", rms_norm_eps=0.1)
    await note()
    edit_json(folder / "tokenizer.json", normalizer={"type": "Lowercase"})
    await note()
    (folder / "chat_template.jinja").write_text("{{ messages[0].content }}")
    await note()
    (folder / "chat_template.jinja").unlink()
    await note()
    assert len(set(seen)) == 7


async def test_a_changed_folder_is_refused_by_fingerprint_and_otherwise_reloaded(runner, folder):
    fingerprint = (await runner.resolve(model=folder))[1]["fingerprint"]
    before = await runner.reply(model=folder, fingerprint=fingerprint)
    save_model(folder, seed=1)
    status, body = await runner.chat(model=folder, fingerprint=fingerprint)
    assert (status, body["error"]["code"]) == (409, "weights_changed")
    assert await runner.reply(model=folder) != before


async def test_overwriting_the_weights_does_not_reach_a_running_row(runner, rounds, folder):
    expected = await runner.reply(max_tokens=40)
    rounds.sizes.clear()
    rounds.slow_down()
    running = asyncio.create_task(runner.reply(model=folder, max_tokens=40))
    await rounds.started()
    weights = folder / "model.safetensors"
    with weights.open("r+b") as file:
        file.write(bytes(weights.stat().st_size))
    assert await running == expected


async def test_the_least_recently_used_model_is_unloaded(runner, llama, folder, tmp_path):
    plain = save_model(tmp_path / "plain", template=None)
    for model in (llama, folder, llama, plain):
        await runner.reply(model=model)
    assert await runner.loaded() == {str(llama), str(plain)}


async def test_bfloat16_is_really_used(runner, rounds):
    await runner.reply(dtype="bfloat16")
    assert rounds.rows[0].model.network.dtype == torch.bfloat16


async def test_a_missing_folder_is_not_found(runner, tmp_path):
    status, body = await runner.chat(model=tmp_path / "nothing")
    assert (status, body["error"]["code"]) == (404, "model_not_found")


def pickled(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def pickled_shard(folder):
    pickled(folder)
    (folder / "model.safetensors.index.json").write_text(
        '{"weight_map": {"lm_head.weight": "pytorch_model.bin"}}'
    )


def configured(**fields):
    return lambda folder: edit_json(folder / "config.json", **fields)


def truncated(folder):
    path = folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (pickled, "Pickled"),
        (pickled_shard, "only safetensors"),
        (truncated, "incomplete"),
        (configured(transformers_weights="adapter_model.bin"), "transformers_weights"),
        (configured(model_type="own", auto_map={"AutoConfig": "own.Config"}), "remote code"),
        (configured(model_type="t5", is_encoder_decoder=True), "decoder-only"),
        (configured(model_type="bert", architectures=["BertForMaskedLM"]), "decoder-only"),
        (configured(architectures=["LlamaForSequenceClassification"]), "decoder-only"),
        (configured(quantization_config={"quant_method": "gptq"}), "quantized"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer"),
    ],
)
async def test_an_unusable_model_is_refused_with_its_cause(runner, folder, damage, cause):
    damage(folder)
    for status, body in (await runner.resolve(model=folder), await runner.chat(model=folder)):
        assert (status, body["error"]["code"]) == (422, "unusable_model")
        assert cause in body["error"]["message"]


async def test_code_that_a_built_in_architecture_names_is_not_run(runner, folder):
    (folder / "own.py").write_text("raise RuntimeError('remote code ran')")
    edit_json(
        folder / "config.json",
        auto_map={"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"},
        attn_implementation="someone/kernel",
    )
    assert await runner.reply(model=folder) == await runner.reply()


@pytest.mark.parametrize(
    ("replacement", "cause"),
    [
        ({}, "model.norm.weight"),
        ({"model.norm.weight": torch.ones(3)}, "model.norm.weight"),
        ({"model.norm.weight": torch.full((32,), torch.nan)}, "not finite"),
    ],
)
async def test_a_missing_or_broken_tensor_is_an_error(runner, llama, folder, replacement, cause):
    tensors = load_file(llama / "model.safetensors")
    del tensors["model.norm.weight"]
    save_file(tensors | replacement, folder / "model.safetensors")
    status, body = await runner.chat(model=folder)
    assert status == 422
    assert cause in body["error"]["message"]
