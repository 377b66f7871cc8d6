import asyncio

import pytest
import torch
from tiny_models import ARCHITECTURES, CONTEXT, edit_json, make_tokenizer, plain_replies, save_model

from errata_runner.protocol import Sampling
from errata_runner.sampler import Sampler

LIMITS = {"Hi": 30, "Ho": 9, "What is 2 + 2?": 3, "Name a colour.": 17, "Count: " + "1 " * 12: 25}


def ask_all(runner, **body):
    return asyncio.gather(*(runner.reply(q, max_tokens=n, **body) for q, n in LIMITS.items()))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
async def test_batched_rows_equal_plain_generate(runner, rounds, tmp_path, architecture):
    folder = save_model(tmp_path, architecture)
    first = ask_all(runner, model=folder)
    await rounds.started()
    late = await ask_all(runner, model=folder)
    assert await first == late == plain_replies(folder, LIMITS)
    assert max(rounds.sizes) > 1


async def test_a_seeded_sample_repeats_alone_and_under_load(runner):
    sample = {"temperature": 1.2, "top_p": 0.9, "max_tokens": 30}
    alone = await runner.reply(seed=7, **sample)
    loaded, other_seed, unseeded, unseeded_again, _ = await asyncio.gather(
        runner.reply(seed=7, **sample),
        runner.reply(seed=-8, **sample),
        runner.reply(**sample),
        runner.reply(**sample),
        ask_all(runner, temperature=0.5),
    )
    assert loaded == alone
    assert len({alone, other_seed, unseeded, unseeded_again}) == 4


@pytest.mark.parametrize(
    ("temperature", "top_p", "expected"),
    [
        (1, 1, [0.1, 0.6, 0.3]),
        (0.5, 1, [1 / 46, 36 / 46, 9 / 46]),
        (1, 0.7, [0, 2 / 3, 1 / 3]),
        (1, 0, [0, 1, 0]),
        (1e-300, 1, [0, 1, 0]),
    ],
)
def test_samples_follow_the_distribution(temperature, top_p, expected):
    sampler = Sampler(Sampling(temperature, top_p, seed=1))
    draws = [sampler.choose(torch.tensor([0.1, 0.6, 0.3]).log()) for _ in range(2000)]
    assert [draws.count(token) / 2000 for token in range(3)] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("temperature", [0, 2])
async def test_generation_config_does_not_change_sampling(runner, tmp_path, temperature):
    edit_json(
        save_model(tmp_path) / "generation_config.json",
        do_sample=True,
        top_k=1,
        repetition_penalty=5.0,
        no_repeat_ngram_size=1,
        num_beams=2,
    )
    sample = {"temperature": temperature, "seed": 3, "max_tokens": 40}
    assert await runner.reply(model=tmp_path, **sample) == await runner.reply(**sample)


async def test_generation_config_eos_ids_end_the_reply(runner, tmp_path):
    text = await runner.reply()
    eos = make_tokenizer().convert_tokens_to_ids(text[5])
    edit_json(save_model(tmp_path) / "generation_config.json", eos_token_id=[1, eos])
    _, body = await runner.chat(model=tmp_path)
    assert body["choices"][0]["message"]["content"] == text[: text.index(text[5])]
    assert body["choices"][0]["finish_reason"] == "stop"


async def test_stop_strings_belong_to_their_row(runner):
    text = await runner.reply()
    stop = text[5:8]
    (_, stopped), whole = await asyncio.gather(runner.chat(stop=["\t", stop]), runner.reply())
    assert stopped["choices"][0]["message"]["content"] == text[: text.index(stop)]
    assert stopped["choices"][0]["finish_reason"] == "stop"
    assert stopped["usage"]["completion_tokens"] == text.index(stop) + 3
    assert whole == text


async def test_each_row_is_clamped_to_the_context(runner, tmp_path, caplog):
    folder = save_model(tmp_path, "gpt2")
    (_, full), (_, mate), (status, too_long) = await asyncio.gather(
        runner.chat("x" * (CONTEXT - 22), model=folder, max_tokens=1000),
        runner.chat("x" * (CONTEXT - 30), model=folder, max_completion_tokens=9),
        runner.chat("x" * (CONTEXT - 19), model=folder),
    )
    assert full["usage"]["total_tokens"] == CONTEXT
    assert full["choices"][0]["finish_reason"] == "length"
    assert mate["usage"]["completion_tokens"] == 9
    assert (status, too_long["error"]["code"]) == (400, "context_length_exceeded")
    assert "failed" not in caplog.text
