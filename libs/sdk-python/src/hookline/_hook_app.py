"""ASGI apps that receive what Hookline posts."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from datetime import datetime
from typing import Any

from pydantic import Field
from typing_extensions import TypedDict, Unpack

from ._errors import SignatureError
from ._json import decode_json, encode_json
from ._model import Model, to_body
from ._signature import Secrets, Verifier
from .models import Actor, Answer, Reply

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]

# Room for an event of 1 MiB, and for what earlier hooks added to it.
_DEFAULT_MAX_BODY_BYTES = 4 * 1024 * 1024

_logger = logging.getLogger("hookline")


class HookEvent(Model):
    """What a hook or a customer's endpoint receives. It can arrive more than once, with the same `id`."""

    id: str
    type: str
    timestamp: datetime
    data: Any
    """Not checked: a sender may leave out any field."""
    session_key: str | None = None
    customer_id: str | None = None
    actor: Actor | None = None
    """A customer's endpoint gets no actor and no metadata."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    message_id: str | None = None
    """On the stages of a chat message: that message."""
    reply: Reply | None = None
    verdict: str | None = None
    dry_run: bool = False
    """In a dry run, a test or a backtest: nothing will come of the event, so do not count it or act on it."""


HookFunction = Callable[[HookEvent], Answer | Awaitable[Answer | None] | None]


class ReceiverOptions(TypedDict, total=False):
    endpoint_id: str | None
    """With a public key: the id of the hook or endpoint. What the same key signed for another is then refused."""
    tolerance: float
    """How many seconds a request's timestamp may be from this clock, either way. 300 by default."""
    max_body_bytes: int
    """4 MiB by default."""


class _RefusalError(Exception):
    """Its message is safe to send in the response, where it shows in Hookline's log of attempts."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class HookApp:
    """The endpoint of an `http` hook: it verifies each request, calls your function, and sends what that returns.

    In place of one function you may give one for each type, with `*` for the rest. Returning None allows the event.
    A function that is not async runs in a thread.
    """

    def __init__(
        self,
        hooks: HookFunction | Mapping[str, HookFunction],
        *,
        secret: Secrets,
        **options: Unpack[ReceiverOptions],
    ) -> None:
        self._hooks = dict(hooks) if isinstance(hooks, Mapping) else {"*": hooks}
        for type, hook in self._hooks.items():
            # Patterns are not matched. The function would never be called, and its events would be allowed unchecked.
            if type != "*" and "*" in type:
                raise ValueError(f'"{type}" is a pattern; name each type, or use "*"')
            if not callable(hook):
                raise TypeError(f'the hook for "{type}" must be a function')
        if unknown := options.keys() - ReceiverOptions.__annotations__.keys():
            raise TypeError(f"there is no option {min(unknown)}")
        self._verifier = Verifier(secret, options.get("endpoint_id"), options.get("tolerance", 300))
        self._max_body_bytes = options.get("max_body_bytes", _DEFAULT_MAX_BODY_BYTES)
        if not self._max_body_bytes > 0:
            raise ValueError("max_body_bytes must be a number above 0")

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] == "lifespan":
            for stage in ("startup", "shutdown"):
                await receive()
                await send({"type": f"lifespan.{stage}.complete"})
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            status, body = await self._respond(scope, receive)
            headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
            if status == 405:
                headers.append((b"allow", b"POST"))
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": body})

    async def _respond(self, scope: _Message, receive: _Receive) -> tuple[int, bytes]:
        try:
            event = await self._read_verified_event(scope, receive)
        except SignatureError as error:
            return 401, encode_json({"error": str(error)})
        except _RefusalError as error:
            return error.status, encode_json({"error": str(error)})
        try:
            return 200, encode_json(self._to_answer(await self._run_hook(event)))
        except Exception:
            _logger.exception("the hook failed on the event %s", event.id)
            # The error's own text may hold a secret.
            return 500, encode_json({"error": "the hook failed; see the receiver's log"})

    async def _read_verified_event(self, scope: _Message, receive: _Receive) -> HookEvent:
        if scope["method"] != "POST":
            raise _RefusalError(405, "a hook takes only POST")
        headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in scope["headers"]]
        verify_body = self._verifier.verify_headers(headers)
        body = await self._read_body(dict(headers).get("content-length", ""), receive)
        verify_body(body)
        try:
            return HookEvent.model_validate(decode_json(body))
        except (ValueError, RecursionError):
            message = 'the body is not an event; for a hook with "body: data" or a transform, use verify_webhook'
            raise _RefusalError(400, message) from None

    async def _read_body(self, declared_length: str, receive: _Receive) -> bytes:
        limit = self._max_body_bytes
        is_too_large = declared_length.isdecimal() and float(declared_length) > limit
        body = bytearray()
        while not is_too_large:
            message = await receive()
            if message["type"] != "http.request":
                raise _RefusalError(400, "the connection closed before the body ended")
            body += message.get("body", b"")
            is_too_large = len(body) > limit
            if not is_too_large and not message.get("more_body"):
                return bytes(body)
        raise _RefusalError(413, f"the body is over {limit} bytes; raise max_body_bytes to take it")

    async def _run_hook(self, event: HookEvent) -> object:
        hook = self._hooks.get(event.type, self._hooks.get("*"))
        if hook is None:
            return None
        result = hook(event) if inspect.iscoroutinefunction(hook) else await asyncio.to_thread(hook, event)
        return await result if inspect.isawaitable(result) else result

    def _to_answer(self, returned: object) -> dict[str, Any]:
        if returned is None:
            return {}
        # A hook that returns False or "block" means to refuse, and must not be taken to allow.
        if not isinstance(returned, Mapping):
            raise TypeError(
                f'a hook returns None or a dict such as {{"verdict": "block"}}, not {type(returned).__name__}'
            )
        return to_body(returned, keep_none=("reply", "data"))


class EndpointApp(HookApp):
    """A customer's endpoint: it verifies each request, calls your function, and answers 200 unless that raises."""

    def __init__(
        self, on_event: Callable[[HookEvent], Any], *, secret: Secrets, **options: Unpack[ReceiverOptions]
    ) -> None:
        super().__init__(on_event, secret=secret, **options)

    def _to_answer(self, returned: object) -> dict[str, Any]:
        # What the function returns is not sent, since the sender would keep it in its log.
        return {}
