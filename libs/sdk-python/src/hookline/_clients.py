import copy
import dataclasses
import functools
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

import httpx
from typing_extensions import Self, Unpack

from ._batcher import SendBatcher
from ._guard import GuardOptions, Tool, guard_tool, is_async
from ._io import AsyncIo, BlockingIo, PerLoop, iterate_blocking, run_blocking
from ._operations import Operations
from ._options import RetryOptions, resolve_settings
from ._transport import Call, Transport
from .models import EventAnswer

P = ParamSpec("P")
T = TypeVar("T")


class _Client:
    _transport: Transport

    def with_options(self, **options: Unpack[RetryOptions]) -> Self:
        """A client with other timeouts or retries, on the same connections."""
        client = copy.copy(self)
        client._transport = Transport(dataclasses.replace(self._transport.settings, **options), self._transport.io)
        return client

    @overload
    def guard(self, tool: Tool, /, **options: Unpack[GuardOptions]) -> Tool: ...

    @overload
    def guard(self, /, **options: Unpack[GuardOptions]) -> Callable[[Tool], Tool]: ...

    def guard(self, tool: Any = None, /, **options: Unpack[GuardOptions]) -> Any:
        """A decorator that puts a function under the hooks of `tool.pre_execute` and `tool.post_execute`."""
        if tool is None:
            return functools.partial(self.guard, **options)
        client = self if isinstance(self, Operations) else Operations(self._transport)
        guarded = guard_tool(lambda: client, tool, options)
        if is_async(tool) != isinstance(self, AsyncHookline):
            raise TypeError("guard an async function with AsyncHookline, and any other with Hookline")
        return guarded


class AsyncHookline(_Client, Operations):
    """Hookline's API for asyncio. A call returns the answer, or raises a HooklineError.

    `url` and `api_key` default to `HOOKLINE_URL` and `HOOKLINE_API_KEY`. With the admin key, `tenant` is the id or
    externalId to act as. An `http_client` that you give is yours to close. Concurrent sends share requests, unless
    `batch` is False.
    """

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | None = None,
        tenant: str | None = None,
        http_client: httpx.AsyncClient | None = None,
        batch: bool = True,
        **options: Unpack[RetryOptions],
    ) -> None:
        super().__init__(Transport(resolve_settings(url, api_key, tenant, options), AsyncIo(http_client)))
        self._may_batch = batch
        self._batchers = PerLoop(SendBatcher)

    async def _post_event(self, call: Call, body: Mapping[str, Any], may_batch: bool) -> EventAnswer:
        return await self._batchers.get().send(self._transport, call, body, may_batch and self._may_batch)

    async def aclose(self) -> None:
        """Closes the idle connections."""
        await self._transport.io.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _blocking(method: Callable[Concatenate[Operations, P], Awaitable[T]]) -> Callable[Concatenate["Hookline", P], T]:
    def call(self: "Hookline", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return run_blocking(method(Operations(self._transport), *args, **kwargs))

    return functools.update_wrapper(call, method)


def _blocking_generator(
    method: Callable[Concatenate[Operations, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate["Hookline", P], Generator[T, None, None]]:
    def call(self: "Hookline", /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        return iterate_blocking(method(Operations(self._transport), *args, **kwargs))

    return functools.update_wrapper(call, method)


class Hookline(_Client):
    """Hookline's API, for any number of threads. A call returns the answer, or raises a HooklineError.

    `url` and `api_key` default to `HOOKLINE_URL` and `HOOKLINE_API_KEY`. With the admin key, `tenant` is the id or
    externalId to act as. An `http_client` that you give is yours to close.
    """

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | None = None,
        tenant: str | None = None,
        http_client: httpx.Client | None = None,
        **options: Unpack[RetryOptions],
    ) -> None:
        self._transport = Transport(resolve_settings(url, api_key, tenant, options), BlockingIo(http_client))

    send = _blocking(Operations.send)
    send_batch = _blocking(Operations.send_batch)
    send_message = _blocking(Operations.send_message)
    start_run = _blocking(Operations.start_run)
    stream_run = _blocking_generator(Operations.stream_run)
    wait_for_run = _blocking(Operations.wait_for_run)
    wait_for_message = _blocking(Operations.wait_for_message)
    wait_for_approval = _blocking(Operations.wait_for_approval)
    save_customer = _blocking(Operations.save_customer)
    create_portal_link = _blocking(Operations.create_portal_link)
    add_endpoint = _blocking(Operations.add_endpoint)
    save_event_type = _blocking(Operations.save_event_type)
    feed = _blocking_generator(Operations.feed)
    follow = _blocking_generator(Operations.follow)
    request = _blocking(Operations.request)
    paginate = _blocking_generator(Operations.paginate)

    def close(self) -> None:
        """Closes the connections."""
        run_blocking(self._transport.io.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@overload
def guard(tool: Tool, /, **options: Unpack[GuardOptions]) -> Tool: ...


@overload
def guard(**options: Unpack[GuardOptions]) -> Callable[[Tool], Tool]: ...


def guard(tool: Any = None, /, **options: Unpack[GuardOptions]) -> Any:
    """Guards a sync or an async function. Its first call reads `HOOKLINE_URL` and `HOOKLINE_API_KEY`."""
    if tool is None:
        return functools.partial(guard, **options)

    @functools.cache
    def get_client() -> Operations:
        return AsyncHookline() if is_async(tool) else Operations(Hookline()._transport)

    return guard_tool(get_client, tool, options)
