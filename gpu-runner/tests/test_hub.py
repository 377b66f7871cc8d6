"""The real hub client against a small imitation of the hub."""

import asyncio
import hashlib
import shutil

import pytest
from aiohttp import web
from huggingface_hub import constants
from tiny_models import edit_json, save_model

COMMIT = "a" * 40
TOKEN = {"X-Hub-Token": "hf_good"}


class Hub:
    def __init__(self, folder):
        self.folder = folder
        self.fetched = set()
        self.authorizations = set()
        self.requests = 0
        self.down = False
        self.open = asyncio.Event()
        self.open.set()

    async def answer(self, request):
        self.requests += 1
        await self.open.wait()
        name, revision = request.match_info["name"], request.match_info["revision"]
        authorization = request.headers.get("Authorization")
        self.authorizations.add(authorization)
        if self.down:
            return web.Response(status=500)
        if name not in ("open", "gated"):
            return web.Response(status=401, headers={"X-Error-Code": "RepoNotFound"})
        if revision not in ("main", COMMIT):
            return web.Response(status=404, headers={"X-Error-Code": "RevisionNotFound"})
        if "/revision/" in request.path:
            return web.json_response({"id": f"owner/{name}", "sha": COMMIT})
        if "/tree/" in request.path:
            return web.json_response(
                [
                    {"type": "file", "path": path.name, "size": path.stat().st_size, "oid": COMMIT}
                    for path in self.folder.iterdir()
                ]
            )
        if name == "gated" and authorization != "Bearer hf_good":
            return web.Response(status=401, headers={"X-Error-Code": "GatedRepo"})
        self.fetched.add(request.match_info["file"])
        data = (self.folder / request.match_info["file"]).read_bytes()
        headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(data).hexdigest()}
        return web.Response(body=data, headers=headers)


@pytest.fixture
async def hub(aiohttp_server, monkeypatch, llama, tmp_path):
    hub = Hub(shutil.copytree(llama, tmp_path / "repository"))
    app = web.Application()
    app.router.add_get("/api/models/owner/{name}/{kind}/{revision}", hub.answer)
    app.router.add_get("/owner/{name}/resolve/{revision}/{file}", hub.answer)
    url = str((await aiohttp_server(app)).make_url("")).rstrip("/")
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("HF_TOKEN", "hf_ambient")
    return hub


async def test_only_needed_files_are_fetched_and_without_the_ambient_token(runner, hub):
    (hub.folder / "model.safetensors").unlink()
    save_model(hub.folder, max_shard_size="50KB")
    needed = {path.name for path in hub.folder.iterdir()}
    for name in ("model.onnx", "pytorch_model.bin", "consolidated.safetensors", "own.py"):
        (hub.folder / name).write_text("unwanted")
    assert await runner.reply(model="owner/open") == await runner.reply()
    assert hub.fetched == needed
    assert hub.authorizations == {None}


async def test_a_cached_commit_needs_no_hub_after_a_restart(start, hub):
    model = {"model": "owner/open", "revision": COMMIT}
    _, resolved = await (await start()).resolve(**model)
    hub.requests = 0
    status, _ = await (await start()).chat(**model, fingerprint=resolved["fingerprint"])
    assert (status, hub.requests) == (200, 0)


async def test_a_gated_model_stays_closed_to_others_once_it_is_cached(runner, hub):
    model = {"model": "owner/gated", "revision": COMMIT}
    assert (await runner.resolve(TOKEN, **model))[0] == 200
    for headers in (None, {"X-Hub-Token": "hf_other"}):
        status, body = await runner.resolve(headers, **model)
        assert (status, body["error"]["code"]) == (403, "model_gated")


@pytest.mark.parametrize(
    ("model", "revision", "expected"),
    [
        ("owner/unknown", None, (404, "model_not_found")),
        ("owner/unknown", COMMIT, (404, "model_not_found")),
        ("owner/open", "b" * 40, (404, "revision_not_found")),
        ("./owner/unknown", None, (400, "invalid_request")),
    ],
)
async def test_a_name_is_never_a_relative_path(
    runner, hub, monkeypatch, tmp_path, model, revision, expected
):
    shutil.copytree(hub.folder, tmp_path / model)
    monkeypatch.chdir(tmp_path)
    status, body = await runner.resolve(model=model, revision=revision)
    assert (status, body["error"]["code"]) == expected


async def test_a_failing_hub_is_passing_trouble(runner, hub):
    hub.down = True
    status, body = await runner.resolve(model="owner/open")
    assert (status, body["error"]["code"]) == (503, "hub_unavailable")
    hub.down = False
    assert (await runner.resolve(model="owner/open"))[0] == 200


async def test_an_unusable_model_is_refused_before_its_weights_are_fetched(runner, hub):
    edit_json(hub.folder / "config.json", model_type="t5")
    assert (await runner.resolve(model="owner/open"))[0] == 422
    assert "model.safetensors" not in hub.fetched


async def test_a_download_does_not_hold_up_other_models(runner, hub):
    hub.open.clear()
    resolving = asyncio.create_task(runner.resolve(model="owner/open"))
    await runner.reply()
    assert not resolving.done()
    hub.open.set()
    assert (await resolving)[0] == 200
