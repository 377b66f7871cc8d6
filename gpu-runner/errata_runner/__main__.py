"""The command line, and the life of the process."""

import argparse
import asyncio
import logging
import os
import signal
import sys
import threading

from errata_runner.settings import Settings, read_settings

_LIBRARY_ENVIRONMENT = {
    "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Kernels fetched from the hub are remote code.
    "USE_HUB_KERNELS": "NO",
}
_EXIT_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class _OneLineFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return " ".join(super().format(record).split())


def _exit(*_: object) -> None:
    # An orderly exit would wait for a forward pass or a download, and there is nothing to save.
    os._exit(0)


def _exit_when_stdin_closes() -> None:
    try:
        while os.read(0, 4096):
            pass
    finally:
        _exit()


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLineFormatter("%(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("errata_runner").setLevel(logging.INFO)
    for library in ("transformers", "huggingface_hub"):
        logging.getLogger(library).handlers.clear()
        logging.getLogger(library).propagate = True


async def _serve(settings: Settings, host: str, port: int) -> None:
    # Imported late: torch takes seconds, and reads the environment that main() has just set.
    from aiohttp import web

    from errata_runner.server import create_app

    _log_to_stderr()
    for number in _EXIT_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, _exit)
    runner = web.AppRunner(create_app(settings), access_log=None, handler_cancellation=True)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.")
    authority = f"[{host}]" if ":" in host else host
    print(f"http://{authority}:{runner.addresses[0][1]}/v1", flush=True)
    sys.stdout = sys.stderr
    await asyncio.Event().wait()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m errata_runner")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=0, help="0 takes a free port")
    parser.add_argument("--exit-with-stdin", action="store_true", help="exit when stdin closes")
    arguments = parser.parse_args()
    try:
        settings = read_settings(os.environ)
    except ValueError as error:
        sys.exit(str(error))

    for number in _EXIT_SIGNALS:
        signal.signal(number, _exit)
    if arguments.exit_with_stdin:
        threading.Thread(target=_exit_when_stdin_closes, daemon=True).start()
    os.environ.update(_LIBRARY_ENVIRONMENT)
    # Threads that spin while they wait are many times slower when the service shares their cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    asyncio.run(_serve(settings, arguments.host, arguments.port))


if __name__ == "__main__":
    main()
