"""The HTTP routes, their secret and their errors."""

import hmac
import json
import logging

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from errata_runner import protocol
from errata_runner.architecture import Kind
from errata_runner.catalog import Catalog
from errata_runner.chat import complete
from errata_runner.device import Device
from errata_runner.errors import RunnerError, invalid_request
from errata_runner.model import Model, load_model
from errata_runner.rerank import rank
from errata_runner.reranker import Reranker, load_reranker
from errata_runner.scheduler import Scheduler
from errata_runner.settings import Settings
from errata_runner.store import ModelStore

log = logging.getLogger(__name__)

_MAX_BODY_BYTES = 8 * 2**20


def create_app(settings: Settings) -> web.Application:
    device = Device()
    catalog = Catalog(device.default_dtype)
    # Two stores, so that a search between two turns does not evict the model that asked for it.
    chat_models = ModelStore(catalog, device, [Kind.CAUSAL], load_model, settings.max_models)
    rerankers = ModelStore(
        catalog, device, [Kind.EMBEDDING, Kind.CROSS_ENCODER], load_reranker, settings.max_rerankers
    )
    scheduler = Scheduler(
        device, settings.max_rows, settings.cache_bytes or device.default_cache_bytes
    )

    async def health(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def models(_: web.Request) -> web.Response:
        loaded: list[Model | Reranker] = [*chat_models.loaded(), *rerankers.loaded()]
        data = [
            {
                "id": model.name,
                "object": "model",
                "fingerprint": model.checkpoint.fingerprint,
                "dtype": model.checkpoint.dtype,
            }
            for model in loaded
        ]
        return web.json_response({"object": "list", "data": data})

    async def resolve(request: web.Request) -> web.Response:
        body = await _json_object(request)
        reference = protocol.parse_model_reference(body, request.headers.get("X-Hub-Token"))
        checkpoint = await catalog.resolve(reference)
        return web.json_response(
            {
                "fingerprint": checkpoint.fingerprint,
                "dtype": checkpoint.dtype,
                "context_length": checkpoint.context_length,
                "has_chat_template": checkpoint.has_chat_template,
            }
        )

    async def chat_completions(request: web.Request) -> web.Response:
        body = await _json_object(request)
        chat = protocol.parse_chat_request(body, request.headers.get("X-Hub-Token"))
        model = await chat_models.load(chat.model, chat.fingerprint)
        completion = await complete(chat, model, scheduler)
        return web.json_response(
            protocol.completion_body(chat.model.name, model.checkpoint.fingerprint, completion)
        )

    async def rerank(request: web.Request) -> web.Response:
        body = await _json_object(request)
        search = protocol.parse_rerank_request(body, request.headers.get("X-Hub-Token"))
        reranker = await rerankers.load(search.model, search.fingerprint)
        return web.json_response(protocol.ranking_body(await rank(search, reranker, device)))

    app = web.Application(
        middlewares=[_report_errors, _require_secret(settings.secret)],
        client_max_size=_MAX_BODY_BYTES,
    )
    app.router.add_get("/healthz", health)
    app.router.add_get("/v1/models", models)
    app.router.add_post("/v1/models/resolve", resolve)
    app.router.add_post("/v1/chat/completions", chat_completions)
    app.router.add_post("/v1/rerank", rerank)
    return app


async def _json_object(request: web.Request) -> protocol.Json:
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise invalid_request("The body must be a JSON object in UTF-8.")
    return body


def _require_secret(secret: str) -> Middleware:
    expected = f"Bearer {secret}".encode(errors="surrogateescape")

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.headers.get("Authorization", "").encode(errors="surrogateescape")
        if request.path != "/healthz" and not hmac.compare_digest(given, expected):
            raise RunnerError(
                401,
                "invalid_api_key",
                "The secret is missing or wrong. Send ERRATA_RUNNER_SECRET as a bearer token.",
            )
        return await handler(request)

    return check


@web.middleware
async def _report_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RunnerError as error:
        return _error_response(error)
    except web.HTTPRequestEntityTooLarge:
        message = f"The request is over {_MAX_BODY_BYTES // 2**20} MiB. Send less text."
        return _error_response(invalid_request(message))
    except web.HTTPException as error:
        message = f"There is no route {request.method} {request.path}. Check the base URL."
        return _error_response(RunnerError(error.status, "unknown_route", message))
    except Exception:
        log.exception("%s %s failed", request.method, request.path)
        message = "The runner failed unexpectedly. Its log has the cause."
        return _error_response(RunnerError(500, "internal_error", message))


def _error_response(error: RunnerError) -> web.Response:
    return web.json_response(protocol.error_body(error), status=error.status)
