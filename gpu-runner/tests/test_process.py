import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

COMMAND = [sys.executable, "-m", "errata_runner", "--exit-with-stdin"]
ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("name", "value"), [("ERRATA_RUNNER_SECRET", ""), ("ERRATA_RUNNER_MAX_ROWS", "many")]
)
def test_a_bad_setting_is_named(name, value):
    environment = os.environ | {"ERRATA_RUNNER_SECRET": "secret", name: value}
    result = subprocess.run(COMMAND, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(name)


@pytest.mark.parametrize(
    "end",
    [lambda process: process.stdin.close(), lambda process: process.terminate()],
    ids=["stdin closes", "SIGTERM"],
)
async def test_the_process_prints_its_url_and_ends_in_mid_generation(llama, end):
    process = await asyncio.create_subprocess_exec(
        *COMMAND,
        cwd=ROOT,
        env=os.environ | {"ERRATA_RUNNER_SECRET": "secret", "ERRATA_RUNNER_MAX_ROWS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    try:
        url = (await process.stdout.readline()).decode()
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/v1\n", url)
        body = {"model": str(llama), "messages": [{"role": "user", "content": "Hi"}]}
        async with aiohttp.ClientSession(headers={"Authorization": "Bearer secret"}) as session:
            posts = [session.post(f"{url.strip()}/chat/completions", json=body) for _ in range(30)]
            requests = asyncio.gather(*posts, return_exceptions=True)
            assert b"loaded" in await process.stderr.readline()
            await asyncio.sleep(0.2)
            end(process)
            assert await asyncio.wait_for(process.wait(), 3) == 0
            assert any(isinstance(result, aiohttp.ClientError) for result in await requests)
        assert await process.stdout.read() == b""
    finally:
        if process.returncode is None:
            process.kill()
