"""Times `send` and `guard` beside bare httpx and the TypeScript SDK, on a gateway that it starts.

After `npm run test:python`, run `.venv/bin/python libs/sdk-python/tests/bench.py`. Each row is measured in a process of
its own, and is the median of some rounds.
"""

import asyncio
import json
import os
import secrets
import statistics
import subprocess
import sys
import time

import httpx

from hookline import AsyncHookline, Hookline

ROUNDS, SECONDS = 3, 1
ROWS = [
    (what, mode, callers)
    for callers in (1, 64)
    for what in ("httpx", "send", "guard")
    for mode in ("sync", "async", "typescript")
    if (mode, callers) != ("sync", 64) and (what, mode) != ("httpx", "typescript")
]
DATA = {"role": "user", "content": "x" * 900}


def make_call(what, is_async):
    if what == "httpx":
        headers = {"authorization": f"Bearer {os.environ['HOOKLINE_API_KEY']}"}
        client = (httpx.AsyncClient if is_async else httpx.Client)(base_url=os.environ["HOOKLINE_URL"], headers=headers)
        return lambda session: client.post(
            "/v1/events",
            json={"type": "message.receive", "sessionKey": session, "data": DATA},
            headers={"idempotency-key": secrets.token_hex(16)},
            timeout=70,
        )
    hookline = AsyncHookline() if is_async else Hookline()
    if what == "send":
        return lambda session: hookline.send("message.receive", DATA, session_key=session)

    def echo(session, data=DATA):
        return "done"

    async def echo_async(session, data=DATA):
        return "done"

    return hookline.guard(echo_async if is_async else echo, session_key=lambda arguments: arguments["session"])


async def measure(call, callers, seconds):
    started_at, cpu_before, calls = time.perf_counter(), time.process_time(), 0

    async def call_on_and_on(session):
        nonlocal calls
        while time.perf_counter() - started_at < seconds:
            if asyncio.iscoroutine(result := call(session)):
                result = await result
            if isinstance(result, httpx.Response):
                result.raise_for_status().json()
            calls += 1

    await asyncio.gather(*(call_on_and_on(f"caller-{index}") for index in range(callers)))
    cpu = time.process_time() - cpu_before
    return {"rate": calls / (time.perf_counter() - started_at), "cpuUs": cpu / calls * 1e6}


async def measure_row(what, mode, callers, seconds):
    call = make_call(what, mode == "async")
    await measure(call, int(callers), float(seconds) / 2)
    print(json.dumps(await measure(call, int(callers), float(seconds))))


def main():
    from conftest import ROOT, open_stage

    rounds = {row: [] for row in ROWS}
    with open_stage() as stage:
        env = {**stage.set().env, "HOOKLINE_URL": stage.scene["directUrl"]}
        for row in ROWS * ROUNDS:
            program = ["node", ROOT / "test/sdk-cases/bench.mjs"] if "typescript" in row else [sys.executable, __file__]
            rounds[row].append(json.loads(subprocess.check_output([*program, *map(str, row), str(SECONDS)], env=env)))
    for (what, mode, callers), results in rounds.items():
        rate, cpu = (statistics.median(each[name] for each in results) for name in ("rate", "cpuUs"))
        print(f"{what:6} {mode:11} {callers:3} callers {rate:6.0f} calls/s {cpu:6.0f} µs of CPU each")


if len(sys.argv) > 1:
    asyncio.run(measure_row(*sys.argv[1:]))
else:
    main()
