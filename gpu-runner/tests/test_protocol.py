import pytest


@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "secret", "Bearer sécret"])
async def test_only_the_health_check_is_open(runner, authorization):
    headers = {"Authorization": authorization}
    assert (await runner.http.get("/healthz", headers=headers)).status == 200
    assert (await runner.http.get("/v1/models", headers=headers)).status == 401
    for path in ("/v1/models/resolve", "/v1/chat/completions", "/v1/rerank"):
        status, body = await runner.post(path, {}, headers)
        assert (status, body["error"]["code"]) == (401, "invalid_api_key")


async def test_a_completion_has_openais_shape(runner):
    parts = [{"type": "text", "text": "Hello"}]
    _, body = await runner.chat(messages=[{"role": "user", "content": parts}], n=1, stream=False)
    assert body["object"] == "chat.completion"
    assert body["choices"] == [
        {
            "index": 0,
            "message": {"role": "assistant", "content": await runner.reply("Hello")},
            "finish_reason": "length",
        }
    ]
    assert body["usage"] == {"prompt_tokens": 24, "completion_tokens": 12, "total_tokens": 36}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("stream", True),
        ("n", 2),
        ("messages", []),
        ("messages", [{"role": "tool", "content": "x"}]),
        ("messages", [{"role": "user", "content": None}]),
        ("messages", [{"role": "user", "content": [{"type": "image_url"}]}]),
        ("messages", [{"role": "assistant", "content": None}]),
        ("messages", [{"role": "assistant", "tool_calls": [{"id": "1", "function": {}}]}]),
        ("tools", {}),
        ("tools", [{"type": "function", "function": {}}]),
        ("tool_choice", "required"),
        ("max_tokens", 0),
        ("max_tokens", True),
        ("temperature", -1),
        ("temperature", float("nan")),
        ("top_p", "1"),
        ("seed", 1.5),
        ("stop", [""]),
        ("dtype", "int8"),
        ("revision", "../main"),
        ("model", "/a\0b"),
    ],
)
async def test_a_bad_field_is_named(runner, key, value):
    status, body = await runner.chat(**{key: value})
    assert status == 400
    assert body["error"].keys() == {"message", "type", "code"}
    assert f"`{key}" in body["error"]["message"]


@pytest.mark.parametrize("data", [b"{", b"[]", b"\xff"])
async def test_a_body_must_be_a_json_object(runner, data):
    response = await runner.http.post("/v1/chat/completions", data=data)
    assert response.status == 400
    assert "JSON object" in (await response.json())["error"]["message"]


async def test_an_unknown_route_gets_a_json_error(runner):
    status, body = await runner.post("/chat/completions", {})
    assert (status, body["error"]["code"]) == (404, "unknown_route")


async def test_nuls_and_lone_surrogates_are_answered(runner):
    assert await runner.reply("a\0b\ud800") == await runner.reply("a\0b\ufffd")
