"""Puts the concurrent sends of one event loop into one request, by the same rules as the TypeScript SDK.

Each send runs its own loop of tries. A try waits for its turn, which `_flush` gives out: at once when nothing is in
flight, and otherwise after a moment. It then either makes a request of its own, or gets its answer from a batch.
Whatever a batch refuses is sent again alone, so that errors are those of a lone send.

The unfinished sends of one session form a lane. Only its head may leave, together with those right behind it that fit
in the same batch. That keeps the session in order, also across retries.

A batch is answered when its slowest event is, so only types that have shown no slow hook are batched.
"""

import asyncio
import copy
import math
import sys
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ._errors import HooklineError
from ._json import encode_json
from ._transport import Call, Transport
from ._type_speeds import TypeSpeeds
from .models import BatchAnswer, EventAnswer

# `alone`: make a request of your own. `again`: wait for another turn.
_Turn = EventAnswer | Literal["alone", "again"]

_LINGER_SECONDS = 0.002
# How long the sends of a new type wait for the answer to its first, before they go alone.
_PROBE_SECONDS = 0.25
# After this, a request holds back no later send. Its hook may be waiting for that very send.
_HOLD_SECONDS = 1


@dataclass(eq=False, slots=True)
class _Send:
    transport: Transport
    call: Call
    type: str
    lane_key: Hashable
    item: bytes | None
    """The event as an item of a batch. None for a send that never joins one, and holds back no other."""
    goes_alone: bool = False
    """A batch has refused it, or a try has timed out."""
    is_overdue: bool = False
    """Its request has had no answer for a while. It keeps its place in the lane, for the next try."""
    is_probe: bool = False
    is_in_flight: bool = False
    turn: "asyncio.Future[_Turn]" = field(init=False)
    timers: list[asyncio.TimerHandle] = field(default_factory=list)


# The sends in one batch, each with the turn of the try that it joined with.
_Batch = dict[_Send, "asyncio.Future[_Turn]"]


class SendBatcher:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._speeds = TypeSpeeds()
        # The inner dicts, and `_ready`, serve as sets that keep their order.
        self._lanes: dict[Hashable, dict[_Send, None]] = {}
        # Lanes whose head may be able to leave.
        self._ready: dict[Hashable, None] = {}
        # The loop keeps only weak references to its tasks.
        self._requests: set[asyncio.Task[None]] = set()
        # Well under the server's defaults and a proxy's usual 1 MiB. Lowered whenever one of them answers 413.
        self._max_events, self._max_bytes = 100, 256 * 1024
        self._in_flight = 0
        self._is_lingering = False

    async def send(self, transport: Transport, call: Call, body: Mapping[str, Any], may_batch: bool) -> EventAnswer:
        key, item = call.idempotency_key or "", None
        # A header loses the spaces at its ends and cannot hold control characters, so other keys differ in a batch.
        if may_batch and call.body and key.isprintable() and key == key.strip() and not _is_traced():
            item = b'{"idempotencyKey":%b,%b' % (encode_json(key), call.body[1:])
        # One session key under two customers is two sessions.
        lane_key = (str(body.get("customerId", "")), str(body["sessionKey"])) if "sessionKey" in body else object()
        send = _Send(transport, call, str(body.get("type")), lane_key, item)
        failures = 0
        try:
            while True:
                try:
                    return await self._attempt(send)
                except HooklineError as error:
                    pause = transport.pause_or_raise(call, error, failures)
                failures += 1
                # Those behind the head of a lane wait for its pause, and then leave with it.
                if not self._is_behind_another(send):
                    await asyncio.sleep(pause)
        finally:
            self._leave_lane(send)
            self._wake(lane_key)

    async def _attempt(self, send: _Send) -> EventAnswer:
        transport = send.transport
        timeout = transport.settings.timeout
        ends_at = self._loop.time() + timeout

        def time_out() -> None:
            if not send.turn.done():
                send.turn.set_exception(transport.timeout_error(timeout))

        while True:
            send.turn = self._loop.create_future()
            is_unanswered = False
            try:
                self._join_lane(send)
                if not send.turn.done() and math.isfinite(timeout):
                    send.timers.append(self._loop.call_at(ends_at, time_out))
                turn = await send.turn
                if not isinstance(turn, str):
                    answer = turn
                elif turn == "alone":
                    # Made from here, in the caller's context, for instrumentation that reads it.
                    answer = transport.to_model(EventAnswer, await transport.attempt(send.call))
                else:
                    continue
                self._speeds.learn(send.type, answer)
                return answer
            except (HooklineError, asyncio.CancelledError) as error:
                is_unanswered = not isinstance(error, HooklineError) or error.code == "timeout"
                raise
            finally:
                self._end(send, is_unanswered)

    def _is_behind_another(self, send: _Send) -> bool:
        lane = self._lanes.get(send.lane_key, {})
        return send in lane and next((each for each in lane if not each.is_overdue), send) is not send

    def _join_lane(self, send: _Send) -> None:
        lane = self._lanes.setdefault(send.lane_key, {})
        lane[send] = None
        may_have_company = send.item is not None and self._speeds.get(send.type) in ("quick", "probing")
        if may_have_company or len(lane) > 1:
            self._wake(send.lane_key)
        else:
            self._flush([send.lane_key])

    def _leave_lane(self, send: _Send) -> None:
        lane = self._lanes.get(send.lane_key, {})
        lane.pop(send, None)
        if not lane:
            self._lanes.pop(send.lane_key, None)

    def _wake(self, lane_key: Hashable = None) -> None:
        if lane_key in self._lanes:
            self._ready[lane_key] = None
        if self._ready and self._in_flight == 0:
            self._flush(list(self._ready))
        elif self._ready and not self._is_lingering:
            self._is_lingering = True
            self._loop.call_later(_LINGER_SECONDS, self._stop_lingering)

    def _stop_lingering(self) -> None:
        self._is_lingering = False
        self._flush(list(self._ready))

    def _flush(self, lane_keys: Iterable[Hashable]) -> None:
        batch: _Batch = {}
        size = 0
        for lane_key in lane_keys:
            self._ready.pop(lane_key, None)
            follows_in_batch = False
            gone: list[_Send] = []
            for send in self._lanes.get(lane_key, ()):
                if send.is_overdue:
                    continue
                if send.is_in_flight or send.turn.done():
                    break
                speed = self._speeds.get(send.type)
                if send.item is not None and speed == "probing":
                    self._ready[lane_key] = None
                    break
                if send.item is None or send.goes_alone or speed != "quick":
                    if follows_in_batch:
                        break
                    self._start(send).set_result("alone")
                    if send.item is not None and speed != "slow":
                        break
                    gone.append(send)
                    continue
                if len(batch) >= self._max_events or size + len(send.item) > self._max_bytes:
                    if follows_in_batch:
                        break
                    self._dispatch(batch)
                    batch, size = {}, 0
                batch[send] = self._start(send)
                size += len(send.item)
                follows_in_batch = True
            for send in gone:
                self._leave_lane(send)
        self._dispatch(batch)

    def _start(self, send: _Send) -> "asyncio.Future[_Turn]":
        send.is_in_flight = True
        self._in_flight += 1
        send.timers.append(self._loop.call_later(_HOLD_SECONDS, self._stop_holding, send))
        send.is_probe = send.item is not None and self._speeds.change(send.type, None, "probing")
        if send.is_probe:
            send.timers.append(self._loop.call_later(_PROBE_SECONDS, self._end_probe, send))
        return send.turn

    def _stop_holding(self, send: _Send) -> None:
        send.is_overdue = True
        self._wake(send.lane_key)

    def _end_probe(self, send: _Send) -> None:
        self._speeds.change(send.type, "probing", "unanswered")
        self._wake()

    def _end(self, send: _Send, is_unanswered: bool) -> None:
        while send.timers:
            send.timers.pop().cancel()
        if not send.is_in_flight:
            return
        self._in_flight -= 1
        send.is_in_flight = send.is_overdue = False
        # A hook that takes longer than the sender waits never shows in an answer, and would hold up batch after batch.
        if is_unanswered:
            send.goes_alone = True
            self._speeds.change(send.type, "quick", "unanswered")
        if send.is_probe:
            self._end_probe(send)

    def _dispatch(self, batch: _Batch) -> None:
        if len(batch) <= 1:
            for turn in batch.values():
                turn.set_result("alone")
            return
        request = self._loop.create_task(self._post(batch))
        self._requests.add(request)
        request.add_done_callback(self._requests.discard)
        # Each send has its own timeout. The request ends when nobody waits for it any more.
        asyncio.gather(*batch.values(), return_exceptions=True).add_done_callback(lambda _: request.cancel())

    async def _post(self, batch: _Batch) -> None:
        transport = max((send.transport for send in batch), key=lambda each: each.settings.timeout)
        body = b'{"events":[%b]}' % b",".join(send.item or b"" for send in batch)
        results: dict[_Send, object] = {}
        try:
            answer = await transport.attempt(Call("POST", "/v1/events/batch", body=body))
            results = dict(zip(batch, transport.to_model(BatchAnswer, answer).results, strict=True))
        except HooklineError as error:
            if error.status == 413:
                # The answer does not say which limit it was, so both are halved.
                self._max_events = min(self._max_events, math.ceil(len(batch) / 2))
                self._max_bytes = min(self._max_bytes, math.ceil(len(body) / 2))
                results = dict.fromkeys(batch, "again")
            # A rate limit may let some of the events through one by one, and a 500 may be the fault of just one.
            elif error.is_transient and error.status not in (429, 500):
                results = {send: copy.copy(error) for send in batch}
        except Exception:
            # Each send meets this error again alone, where it reaches the caller.
            pass
        for send, turn in batch.items():
            result = results.get(send)
            if turn.done():
                continue
            if isinstance(result, HooklineError):
                turn.set_exception(result)
            elif isinstance(result, EventAnswer):
                turn.set_result(result)
            else:
                send.goes_alone = result != "again"
                turn.set_result("again")


def _is_traced() -> bool:
    """Whether the caller is in an OpenTelemetry span, whose `traceparent` only a request of its own can carry."""
    trace = sys.modules.get("opentelemetry.trace")
    return trace is not None and bool(trace.get_current_span().get_span_context().is_valid)
