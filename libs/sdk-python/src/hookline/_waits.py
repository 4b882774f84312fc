"""Long polls, which go on through a restart of the server."""

import math
import time
from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

from ._errors import HooklineError
from ._options import check_number
from ._transport import Call, M, Transport
from .models import ApprovalDetail, Message, Run

Polled = TypeVar("Polled", ApprovalDetail, Message, Run)

# Short enough for a proxy's usual limit on a silent request.
POLL_SECONDS = 25
# Keeps a loop from spinning when the server answers at once, as it does for a run that waits for a person.
MIN_POLL_SECONDS = 0.5

_LEASE_ROUTE = "/v1/approvals/{id}/lease"
# Short, because a lease that is not released expires by itself.
_RELEASE_SECONDS = 2


class Deadline:
    """The end of a whole wait."""

    def __init__(self, seconds: float | None = None, subject: str = "") -> None:
        if seconds is not None:
            check_number("timeout", seconds)
        self._ends_at = math.inf if seconds is None else time.monotonic() + seconds
        self._message = f"{subject} had not ended after {seconds} s"

    def left_or_raise(self) -> float:
        left = self._ends_at - time.monotonic()
        if left <= 0:
            raise HooklineError("wait_timeout", self._message)
        return left

    def end(self) -> None:
        self._ends_at = -math.inf


class Reconnector:
    """Paces the retries of one request or stream during an outage, and decides when to give up."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._gives_up_at = math.inf
        self._failures = 0

    def reset(self) -> None:
        """Call this when the server is known to work again."""
        self._failures = 0

    async def wait_or_raise(self, error: HooklineError, max_seconds: float = math.inf) -> None:
        if self._failures == 0:
            self._gives_up_at = time.monotonic() + self._transport.settings.reconnect_timeout
        left = self._gives_up_at - time.monotonic()
        if not error.is_transient or left <= (error.retry_after or 0):
            raise error
        pause = self._transport.pause_after(error, self._failures)
        self._failures += 1
        await self._transport.io.sleep(min(pause, left, max_seconds))


async def call_through_outage(transport: Transport, call: Call, model: type[M], deadline: Deadline | None = None) -> M:
    """Repeats the call, which must be safe to repeat, for as long as the server may be restarting."""
    deadline = deadline or Deadline()
    reconnector = Reconnector(transport)
    while True:
        left = deadline.left_or_raise()
        try:
            return transport.to_model(model, await transport.attempt(call, left))
        except HooklineError as error:
            await reconnector.wait_or_raise(error, deadline.left_or_raise())


async def poll_while(
    transport: Transport,
    route: str,
    id: str,
    model: type[Polled],
    statuses: Collection[str],
    deadline: Deadline,
    method: str = "GET",
) -> Polled:
    """Polls a resource for as long as its status is one of `statuses`."""
    call = Call(method, route, {"id": id}, {"wait": POLL_SECONDS})
    while True:
        next_poll_at = time.monotonic() + MIN_POLL_SECONDS
        resource = await call_through_outage(transport, call, model, deadline)
        if resource.status not in statuses:
            return resource
        await transport.io.sleep(max(0, min(next_poll_at - time.monotonic(), deadline.left_or_raise())))


async def wait_with_lease(
    transport: Transport, id: str, timeout: float | None, meanwhile: Callable[[], Awaitable[None]] | None = None
) -> ApprovalDetail:
    """Waits for an approval, and lets it expire if the wait ends first, so that nobody approves what will not be done.

    Each poll renews the lease. The polls go on while `meanwhile` runs, however long that takes.
    """
    deadline = Deadline(timeout, id)

    async def poll() -> ApprovalDetail:
        return await poll_while(transport, _LEASE_ROUTE, id, ApprovalDetail, ["pending"], deadline, "POST")

    try:
        return await (transport.io.run_alongside(poll, meanwhile) if meanwhile else poll())
    except GeneratorExit:
        # The coroutine is being collected, and may not wait any more.
        raise
    except BaseException as error:
        # A thread cannot be cancelled, so this is what stops its polls.
        deadline.end()
        released = await _release_lease(transport, id)
        # A decision that arrived just before the release still counts.
        has_timed_out = isinstance(error, HooklineError) and error.code == "wait_timeout"
        if has_timed_out and released and released.status in ("approved", "denied"):
            return released
        raise


async def _release_lease(transport: Transport, id: str) -> ApprovalDetail | None:
    try:
        answer = await transport.attempt(Call("DELETE", _LEASE_ROUTE, {"id": id}), _RELEASE_SECONDS)
        return transport.to_model(ApprovalDetail, answer)
    except HooklineError:
        return None
