from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from .models import Problem

GuardErrorCode = Literal["blocked", "denied", "expired", "unjudged"]

_GUARD_TEXTS: dict[GuardErrorCode, str] = {
    "blocked": "a hook blocked it",
    "denied": "a person denied it",
    "expired": "nobody approved it in time",
    "unjudged": "Hookline could not judge it",
}


class _PicklableError(Exception):
    """Task queues and process pools pickle errors, and by default call `__init__` with only the message."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Exception.__new__, (type(self),), {**self.__dict__, "args": self.args}


class HooklineError(_PicklableError):
    """A call to Hookline failed."""

    def __init__(
        self,
        code: str,
        message: str,
        *,
        status: int | None = None,
        problem: "Problem | None" = None,
        request_id: str | None = None,
        retry_after: float | None = None,
        location: str | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        """The API's code, or `connection_failed`, `timeout`, `wait_timeout` or `unexpected_response`."""
        self.status = status
        self.problem = problem
        self.request_id = request_id
        """The `requestId` in Hookline's log."""
        self.retry_after = retry_after
        """In seconds."""
        self.location = location
        """Where a redirect pointed. Redirects are not followed."""
        self.idempotency_key: str | None = None
        """The failed call's key. Send it with a later try, in case this one was stored after all."""

    @property
    def is_unavailable(self) -> bool:
        """Hookline did not answer, or it or its proxy answered with a 5xx."""
        return self.code in ("connection_failed", "timeout") or (self.status or 0) >= 500

    @property
    def is_transient(self) -> bool:
        """The same request may succeed later."""
        return self.is_unavailable or self.status in (408, 429)


class GuardError(_PicklableError):
    """A guarded tool was not run, or its result is withheld."""

    def __init__(
        self, code: GuardErrorCode, *, tool_name: str, ran: bool, reason: str | None, event_id: str | None = None
    ) -> None:
        what = f"{tool_name} ran, but its result is withheld" if ran else f"{tool_name} was not run"
        super().__init__(f"{what}: {_GUARD_TEXTS[code]}" + (f" ({reason})" if reason else ""))
        self.code = code
        self.ran = ran
        """The tool was called, and only its result is withheld."""
        self.reason = reason
        self.event_id = event_id


class ToolError(Exception):
    """A guarded tool's failure as a hook rewrote it. It takes the place of the tool's own error."""


class SignatureError(Exception):
    """A webhook's signature or timestamp is missing or wrong."""
