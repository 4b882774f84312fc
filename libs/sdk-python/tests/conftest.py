import asyncio
import contextlib
import functools
import inspect
import json
import os
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
import uvicorn

from hookline import AsyncHookline, Hookline

ROOT = Path(__file__).parents[3]


class Stage:
    """A real gateway, through test/sdk-cases/serve.ts. `set` takes the `given` of a case, and makes a new tenant."""

    def __init__(self, process):
        self._process = process

    def _ask(self, message):
        print(json.dumps(message), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, "the stage has stopped; see its output"
        return json.loads(line)

    def set(self, **given):
        self.scene = self._ask({"given": given})
        self.options = {"url": self.scene["url"], "api_key": self.scene["apiKey"], "retry_delay": 0.001}
        self.env = {**os.environ, "HOOKLINE_URL": self.scene["url"], "HOOKLINE_API_KEY": self.scene["apiKey"]}
        # It goes past the proxy, so its requests are not counted or broken.
        self.direct = Hookline(url=self.scene["directUrl"], api_key=self.scene["apiKey"])
        return self

    def observe(self):
        return self._ask({})


@contextlib.contextmanager
def open_stage():
    command = ["node", "node_modules/jiti/lib/jiti-cli.mjs", "test/sdk-cases/serve.ts"]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        yield Stage(process)


@pytest.fixture(scope="session")
def stage():
    with open_stage() as opened:
        yield opened


class Awaited:
    """An AsyncHookline with the calls of a Hookline, so that one test covers both."""

    def __init__(self, client, loop):
        self._client, self._loop = client, loop

    def __getattr__(self, name):
        def call(*args, **kwargs):
            result = getattr(self._client, name)(*args, **kwargs)
            return self._iterate(result) if inspect.isasyncgen(result) else self._loop.run_until_complete(result)

        return call

    def _iterate(self, items):
        while (item := self._loop.run_until_complete(anext(items, None))) is not None:
            yield item

    def guard(self, tool, **options):
        @functools.wraps(tool)
        async def async_tool(*args, **kwargs):
            return tool(*args, **kwargs)

        guarded = self._client.guard(async_tool, **options)
        return lambda *args, **kwargs: self._loop.run_until_complete(guarded(*args, **kwargs))

    def close(self):
        self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        self.aclose()
        self._loop.close()


@pytest.fixture(params=["sync", "async"])
def connect(request, stage):
    """Makes a client of the stage's current tenant. The test runs once with each kind of client."""
    clients = []

    def make(**more):
        options = {**stage.options, **more}
        is_sync = request.param == "sync"
        clients.append(Hookline(**options) if is_sync else Awaited(AsyncHookline(**options), asyncio.new_event_loop()))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def serve():
    """Runs an ASGI app under uvicorn on loopback, and returns its address."""
    running = []

    def start(app):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(app, lifespan="on", log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        running.append((server, thread))
        wait_until(lambda: server.started)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


def wait_until(condition):
    ends_at = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < ends_at, "the condition never held"
        time.sleep(0.02)
    return value
