"""All that differs between the sync and the async client.

The SDK's logic is written once, as coroutines that wait only through an `Io`. `AsyncIo` gives way to the event loop.
`BlockingIo` blocks instead, so a coroutine that uses it never suspends, and `run_blocking` runs it to its end in one
step, with no event loop.
"""

import asyncio
import contextvars
import os
import ssl
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Generator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, closing
from dataclasses import dataclass
from functools import cache
from typing import Generic, Protocol, TypeVar, cast

import httpx

T = TypeVar("T")
Stream = tuple[httpx.Response, AsyncIterator[bytes]]

_MAX_IDLE_CONNECTIONS = 100
# No limit on open ones: a call that waits for a person holds one, and must not keep another from renewing its lease.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=_MAX_IDLE_CONNECTIONS)


@dataclass(slots=True)
class HttpRequest:
    method: str
    url: str
    headers: dict[bytes, bytes]
    body: bytes | None
    timeout: float | None

    def build(self, client: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        return client.build_request(
            self.method, self.url, headers=self.headers, content=self.body, timeout=self.timeout
        )


class Io(Protocol):
    async def send(self, request: HttpRequest) -> httpx.Response: ...

    def stream(self, request: HttpRequest) -> AbstractAsyncContextManager[Stream]: ...

    async def sleep(self, seconds: float) -> None: ...

    async def run_alongside(self, work: Callable[[], Awaitable[T]], meanwhile: Callable[[], Awaitable[None]]) -> T:
        """Starts `work` in the background, runs `meanwhile`, and then returns the result of `work`."""

    async def close(self) -> None: ...


@cache
def _ssl_context() -> ssl.SSLContext:
    """Shared, since reading the certificates takes far longer than a request."""
    return httpx.create_ssl_context()


class BlockingIo:
    def __init__(self, given: httpx.Client | None) -> None:
        self._given = given
        # By process: after a fork, two processes on one connection would read each other's answers.
        self._clients: dict[int, httpx.Client] = {}

    def _client(self) -> httpx.Client:
        return (
            self._given
            or self._clients.get(os.getpid())
            or self._clients.setdefault(os.getpid(), httpx.Client(verify=_ssl_context(), limits=_LIMITS))
        )

    async def send(self, request: HttpRequest) -> httpx.Response:
        client = self._client()
        return client.send(request.build(client), follow_redirects=False)

    @asynccontextmanager
    async def stream(self, request: HttpRequest) -> AsyncIterator[Stream]:
        async def read_chunks() -> AsyncGenerator[bytes, None]:
            for chunk in response.iter_bytes():
                yield chunk

        client = self._client()
        with closing(client.send(request.build(client), stream=True, follow_redirects=False)) as response:
            async with aclosing(read_chunks()) as chunks:
                yield response, chunks

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def run_alongside(self, work: Callable[[], Awaitable[T]], meanwhile: Callable[[], Awaitable[None]]) -> T:
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(run_blocking(work()))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=(run,), name="hookline", daemon=True).start()
        await meanwhile()
        return outcome.result()

    async def close(self) -> None:
        if client := self._clients.pop(os.getpid(), None):
            client.close()


class AsyncIo:
    def __init__(self, given: httpx.AsyncClient | None) -> None:
        self._given = given
        self._idle = PerLoop(list[httpx.AsyncClient])

    @asynccontextmanager
    async def _borrow_client(self) -> AsyncIterator[httpx.AsyncClient]:
        if self._given:
            yield self._given
            return
        # A client for each connection. One client checks all of its connections against each other for every request,
        # which with some dozens of them takes many times as long as the request.
        idle = self._idle.get()
        client = idle.pop() if idle else httpx.AsyncClient(verify=_ssl_context())
        try:
            yield client
        finally:
            if len(idle) < _MAX_IDLE_CONNECTIONS:
                idle.append(client)
            else:
                await client.aclose()

    async def send(self, request: HttpRequest) -> httpx.Response:
        async with self._borrow_client() as client:
            return await client.send(request.build(client), follow_redirects=False)

    @asynccontextmanager
    async def stream(self, request: HttpRequest) -> AsyncIterator[Stream]:
        async with self._borrow_client() as client:
            response = await client.send(request.build(client), stream=True, follow_redirects=False)
            async with aclosing(response):
                yield response, response.aiter_bytes()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def run_alongside(self, work: Callable[[], Awaitable[T]], meanwhile: Callable[[], Awaitable[None]]) -> T:
        task = asyncio.ensure_future(work())
        try:
            await meanwhile()
            return await task
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def close(self) -> None:
        idle = self._idle.get()
        while idle:
            await idle.pop().aclose()


class PerLoop(Generic[T]):
    """A value for each event loop. Connections and timers work only in their own, and `asyncio.run` makes a new one."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._values: dict[asyncio.AbstractEventLoop, T] = {}

    def get(self) -> T:
        loop = asyncio.get_running_loop()
        if loop not in self._values:
            for other in list(self._values):
                if other.is_closed():
                    self._values.pop(other, None)
            self._values[loop] = self._make()
        return self._values[loop]


def run_blocking(work: Awaitable[T]) -> T:
    """Runs a coroutine that waits only through a `BlockingIo`."""
    try:
        next(work.__await__())
    except StopIteration as end:
        return cast(T, end.value)
    raise RuntimeError("the sync client cannot wait for an event loop; use AsyncHookline")


def iterate_blocking(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    try:
        while True:
            try:
                item = run_blocking(anext(items))
            except StopAsyncIteration:
                return
            yield item
    finally:
        run_blocking(items.aclose())
