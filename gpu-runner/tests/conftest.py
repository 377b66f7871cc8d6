import asyncio
import time

import pytest
import torch
from aiohttp.test_utils import TestServer
from huggingface_hub import constants
from tiny_models import save_model

from errata_runner import scheduler
from errata_runner.server import create_app
from errata_runner.settings import Settings

torch.set_num_threads(1)


class Client:
    def __init__(self, http, model):
        self.http = http
        self.model = str(model)

    async def post(self, path, body, headers=None):
        response = await self.http.post(
            path, json=body | {"model": str(body.get("model", self.model))}, headers=headers
        )
        return response.status, await response.json()

    async def resolve(self, headers=None, **body):
        return await self.post("/v1/models/resolve", body, headers)

    async def chat(self, question="Hello", **body):
        defaults = {"messages": [{"role": "user", "content": question}], "temperature": 0}
        return await self.post("/v1/chat/completions", defaults | {"max_tokens": 12} | body)

    async def reply(self, question="Hello", **body):
        status, answer = await self.chat(question, **body)
        assert status == 200, answer
        return answer["choices"][0]["message"]["content"]

    async def loaded(self):
        return {model["id"] for model in (await (await self.http.get("/v1/models")).json())["data"]}


class Rounds:
    """Records the size of every batch; `before` may slow or break one."""

    def __init__(self):
        self.sizes = []
        self.rows = []
        self.before = lambda rows: None

    def slow_down(self):
        self.before = lambda rows: time.sleep(0.02)

    async def started(self):
        while not self.sizes:
            await asyncio.sleep(0.005)


@pytest.fixture(autouse=True)
def _private_hub_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("llama"))


@pytest.fixture
def start(aiohttp_client, llama):
    async def start_runner(**settings):
        server = TestServer(create_app(Settings(secret="secret", **settings)))
        http = await aiohttp_client(server, headers={"Authorization": "Bearer secret"})
        return Client(http, llama)

    return start_runner


@pytest.fixture
async def runner(start):
    return await start()


@pytest.fixture
def rounds(monkeypatch):
    record = Rounds()
    run_round = scheduler.run_round

    def recorded(rows, max_steps):
        record.sizes.append(len(rows))
        record.rows += [row for row in rows if row not in record.rows]
        record.before(rows)
        # Few steps, so that even short replies cross many rounds.
        run_round(rows, min(max_steps, 4))

    monkeypatch.setattr(scheduler, "run_round", recorded)
    return record
