"""The events of a run's stream, which the OpenAPI document does not describe, and the loop that follows it."""

from collections.abc import AsyncGenerator, Iterator
from typing import Any, Literal, NamedTuple

from ._errors import HooklineError
from ._json import decode_json
from ._model import Model
from ._transport import Call, Transport
from ._waits import Reconnector
from .models import Run, RunPlan, ToolCall

# An idle stream gets a heartbeat every 15 s. After three missed ones, the connection is taken for dead.
_IDLE_TIMEOUT = 45


class _Numbered(Model):
    number: int
    """Counts up from 1. To resume the stream later, pass the last one as `after`."""


class RunStatus(_Numbered):
    type: Literal["status"]
    status: str
    approval_id: str | None = None


class RunText(_Numbered):
    type: Literal["text", "thinking"]
    text: str


class RunReset(_Numbered):
    """Drop any text and thinking since the last `tool_start`, `tool_end` or `plan`: it will be written anew."""

    type: Literal["reset"]
    reason: str


class RunToolStart(_Numbered):
    type: Literal["tool_start"]
    id: str
    name: str
    input: Any = None


class RunToolEnd(ToolCall, _Numbered):
    type: Literal["tool_end"]


class RunPlanChange(_Numbered):
    type: Literal["plan"]
    plan: RunPlan


class RunDone(Run, _Numbered):
    type: Literal["done"]


RunEvent = RunStatus | RunText | RunReset | RunToolStart | RunToolEnd | RunPlanChange | RunDone

_MODELS: dict[str, type[RunEvent]] = {
    "status": RunStatus,
    "text": RunText,
    "thinking": RunText,
    "reset": RunReset,
    "tool_start": RunToolStart,
    "tool_end": RunToolEnd,
    "plan": RunPlanChange,
    "done": RunDone,
}


class ServerEvent(NamedTuple):
    id: bytes
    name: str
    data: bytes


class EventParser:
    """Reads the server-sent events that have an id. One that the stream cuts short is never returned.

    It works on bytes, because httpx's lines also end at U+2028 and others that JSON leaves unescaped.
    """

    def __init__(self) -> None:
        self._open_line = bytearray()
        self._fields: dict[bytes, bytes] = {}

    def feed(self, chunk: bytes) -> Iterator[ServerEvent]:
        self._open_line += chunk
        if b"\n" not in chunk:
            return
        *lines, self._open_line = self._open_line.split(b"\n")
        for line in (bytes(each).removesuffix(b"\r") for each in lines):
            if line:
                name, _, value = line.partition(b":")
                earlier = self._fields[name] + b"\n" if name == b"data" and name in self._fields else b""
                self._fields[name] = earlier + value.removeprefix(b" ")
                continue
            fields, self._fields = self._fields, {}
            if b"id" in fields and b"data" in fields:
                yield ServerEvent(fields[b"id"], fields.get(b"event", b"").decode(errors="replace"), fields[b"data"])


async def follow_run(transport: Transport, id: str, after: int) -> AsyncGenerator[RunEvent, None]:
    """Yields each event once, up to `done`. After a break, it asks for the events after the last one that it read."""
    reconnector = Reconnector(transport)
    while True:
        call = Call("GET", "/v1/runs/{id}/stream", {"id": id}, {"after": after})
        try:
            async with transport.open_event_stream(call, _IDLE_TIMEOUT) as chunks:
                # The run has ended, and the caller has all of its events.
                if chunks is None:
                    return
                parser, is_first_chunk = EventParser(), True
                async for chunk in chunks:
                    # Every connection opens with a `retry:` line, which alone does not show that the stream works.
                    if not is_first_chunk or b"data:" in chunk:
                        reconnector.reset()
                    is_first_chunk = False
                    for event in parser.feed(chunk):
                        fields = _read_fields(event)
                        after = fields["number"]
                        # A newer server may send types that no caller of this version expects.
                        if event.name in _MODELS:
                            yield transport.to_model(_MODELS[event.name], fields)
                        if event.name == "done":
                            return
            raise HooklineError("connection_failed", f"the stream of {id} ended before the run did")
        except HooklineError as error:
            await reconnector.wait_or_raise(error)


def _read_fields(event: ServerEvent) -> dict[str, Any]:
    try:
        return {**decode_json(event.data), "number": int(event.id)}
    except (ValueError, TypeError) as cause:
        raise HooklineError("unexpected_response", "the stream is not a run's; check the address") from cause
