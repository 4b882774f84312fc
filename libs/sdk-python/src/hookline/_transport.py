"""Sends requests to the API, and retries them where that is safe. A failed request raises a HooklineError."""

import math
import random
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from email.utils import mktime_tz, parsedate_tz
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import httpx
from pydantic import ValidationError

from ._errors import HooklineError
from ._io import HttpRequest, Io
from ._json import decode_json
from ._model import Model
from ._options import Settings, to_header_value
from .models import Problem

M = TypeVar("M", bound=Model)

_MAX_RETRY_AFTER = 60
_MAX_RETRY_DELAY = 8
# A TLS error in the middle of a response reaches httpx's caller as it is.
_NETWORK_ERRORS = (httpx.RequestError, OSError)


@dataclass(slots=True)
class Call:
    method: str
    route: str
    """Such as `/v1/hooks/{id}`. The placeholders are filled from `path`."""
    path: Mapping[str, object] | None = None
    query: Mapping[str, Any] | None = None
    body: bytes | None = None
    """Serialised once, so that every try sends the same bytes even if the caller changes its objects meanwhile."""
    idempotency_key: str | None = None
    is_repeatable: bool = False
    """Sending it twice does no harm. A GET always counts as repeatable."""


@dataclass(frozen=True)
class Transport:
    settings: Settings
    io: Io

    async def call(self, call: Call, model: type[M]) -> M:
        return self.to_model(model, await self.call_json(call))

    async def call_json(self, call: Call) -> Any:
        """Returns the parsed body, or None for a 204."""
        failures = 0
        while True:
            try:
                return await self.attempt(call)
            except HooklineError as error:
                pause = self.pause_or_raise(call, error, failures)
            failures += 1
            await self.io.sleep(pause)

    def pause_or_raise(self, call: Call, error: HooklineError, earlier_failures: int) -> float:
        """Returns how long to wait before the next try, or raises the error if there should be none."""
        error.idempotency_key = call.idempotency_key
        # A 429 stored nothing. After any other failure, the request may have taken effect.
        is_safe = error.is_transient and (call.is_repeatable or call.method == "GET" or error.status == 429)
        if not is_safe or earlier_failures >= self.settings.max_retries or (error.retry_after or 0) > _MAX_RETRY_AFTER:
            raise error
        return self.pause_after(error, earlier_failures)

    def pause_after(self, error: HooklineError, earlier_failures: int) -> float:
        delay = min(self.settings.retry_delay * 2.0 ** min(earlier_failures, 64), _MAX_RETRY_DELAY)
        return (error.retry_after or 0) + delay * random.uniform(0.5, 1)

    async def attempt(self, call: Call, max_seconds: float = math.inf) -> Any:
        timeout = min(self.settings.timeout + float((call.query or {}).get("wait") or 0), max_seconds)
        try:
            response = await self.io.send(self._build_request(call, timeout))
        except _NETWORK_ERRORS as cause:
            raise self._network_error(cause, timeout) from cause
        if response.status_code == 204:
            return None
        if response.is_success:
            try:
                return decode_json(response.content)
            except ValueError:
                pass
        raise self._response_error(response, response.content)

    @asynccontextmanager
    async def open_event_stream(self, call: Call, idle_timeout: float) -> AsyncIterator[AsyncIterator[bytes] | None]:
        """Gives the chunks of the stream, or None for a 204."""
        try:
            async with self.io.stream(self._build_request(call, idle_timeout)) as (response, chunks):
                if response.status_code == 204:
                    yield None
                elif response.is_success and response.headers.get("content-type", "").startswith("text/event-stream"):
                    yield chunks
                else:
                    raise self._response_error(response, b"".join([chunk async for chunk in chunks]))
        except _NETWORK_ERRORS as cause:
            raise self._network_error(cause, idle_timeout) from cause

    def to_model(self, model: type[M], answer: object) -> M:
        try:
            return model.model_validate(answer)
        except ValidationError as cause:
            message = f"{self.settings.url} answered, but not as Hookline does; check the address and any proxy"
            raise HooklineError("unexpected_response", message) from cause

    def timeout_error(self, seconds: float) -> HooklineError:
        return HooklineError("timeout", f"{self.settings.url} did not answer in {seconds:g} s")

    def _build_request(self, call: Call, timeout: float) -> HttpRequest:
        headers = dict(self.settings.headers)
        if call.body is not None:
            headers[b"content-type"] = b"application/json"
        if call.idempotency_key is not None:
            headers[b"idempotency-key"] = to_header_value("idempotency_key", call.idempotency_key)
        url = self.settings.url + _build_path(call)
        return HttpRequest(call.method, url, headers, call.body, None if math.isinf(timeout) else timeout)

    def _network_error(self, cause: Exception, timeout: float) -> HooklineError:
        if isinstance(cause, httpx.TimeoutException):
            return self.timeout_error(timeout)
        why = str(cause) or type(cause).__name__
        message = f"there is no answer from {self.settings.url} ({why}); check that Hookline runs at that address"
        return HooklineError("connection_failed", message)

    def _response_error(self, response: httpx.Response, body: bytes) -> HooklineError:
        status, headers = response.status_code, response.headers
        try:
            problem = Problem.model_validate_json(body)
            code, message = problem.code, problem.detail
        except ValidationError:
            problem, code = None, "unexpected_response"
            message = (
                f"{self.settings.url} answered {status}, and not as Hookline does; check the address and any proxy"
            )
        return HooklineError(
            code,
            message,
            status=status,
            problem=problem,
            request_id=headers.get("x-request-id"),
            retry_after=parse_retry_after(headers.get("retry-after", "")),
            location=headers.get("location"),
        )


def parse_retry_after(header: str) -> float | None:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return float(header)
    try:
        date = parsedate_tz(header)
        return max(0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None


def _build_path(call: Call) -> str:
    def fill(match: re.Match[str]) -> str:
        value = (call.path or {}).get(match[1])
        # Each of these would lead to another route.
        if value in (None, "", ".", ".."):
            raise ValueError(f'{call.route} needs a value for {match[1]} that is not empty, "." or ".."')
        return quote(str(value), safe="")

    # Anything else would continue the host's name, and take the key to another server.
    if not call.route.startswith("/"):
        raise ValueError("a route starts with a slash, as /v1/hooks does")
    path = re.sub(r"\{(\w+)\}", fill, call.route)
    query = {name: _to_query_value(value) for name, value in (call.query or {}).items() if value is not None}
    return f"{path}{'&' if '?' in path else '?'}{urlencode(query)}" if query else path


def _to_query_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(_to_query_value, value))
    return value.isoformat() if isinstance(value, datetime) else str(value)
