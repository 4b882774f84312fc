"""Wraps a function so that each call goes through the hooks.

A call sends `tool.pre_execute`, waits for a person if a hook asks, runs the tool on the input as the hooks left it, and
sends `tool.post_execute` with the result. It fails closed: unless Hookline allows the call, or is unavailable and
`on_unavailable` is "allow", the tool is not run or its result is withheld, and a GuardError says why.
"""

import functools
import inspect
import re
import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast

from typing_extensions import TypedDict

from ._errors import GuardError, GuardErrorCode, HooklineError, ToolError
from ._io import run_blocking
from ._json import encode_json
from ._operations import Operations
from ._options import check_number
from ._snapshot import Snapshot
from ._tool_input import ToolArguments, ToolSignature
from ._waits import wait_with_lease
from .models import EventAnswer

Tool = TypeVar("Tool", bound=Callable[..., Any])
Arguments = dict[str, Any]

_SERVER_PREFIX = re.compile(r"^(?:mcp__)?.+?__(?=.)")


@dataclass(frozen=True)
class Ask:
    """A hook wants a person to decide."""

    approval_id: str
    question: str | None


class GuardOptions(TypedDict, total=False):
    name: str
    """The `toolName`. Unset: the function's name."""
    session_key: str | int | Callable[[Arguments], str | int | None] | None
    """A value, or a function of the call's arguments by name. So are `customer_id` and `metadata`."""
    customer_id: str | int | Callable[[Arguments], str | int | None] | None
    metadata: Mapping[str, Any] | Callable[[Arguments], Mapping[str, Any] | None] | None
    exclude: Collection[str]
    """Parameters that hooks neither see nor change, such as a connection or a credential."""
    on_unavailable: Literal["block", "allow"]
    """What to do when Hookline is unavailable. A call that a hook has asked about is never let through."""
    on_ask: Callable[[Ask], object] | None
    """Called when a person must decide."""
    on_context: Callable[[list[str]], object] | None
    """Called with the text that hooks added for the model."""
    approval_timeout: float | None
    """Seconds to wait for a person, after which the approval expires. Unset: as long as the hook allows."""


def is_async(tool: object) -> bool:
    return inspect.iscoroutinefunction(tool)


def guard_tool(get_client: Callable[[], Operations], tool: Tool, options: GuardOptions) -> Tool:
    """The client must wait as the tool does: on the event loop for an async tool, and by blocking for any other."""
    _check_tool(tool, options)
    signature = ToolSignature(tool, options.get("exclude", ()))
    name = options.get("name") or tool.__name__

    async def call_guarded(*args: Any, **kwargs: Any) -> _Outcome:
        call = _GuardedCall(get_client(), name, options, ToolArguments(signature, args, kwargs))
        bound = await call.check_input()
        try:
            output = tool(*bound.args, **bound.kwargs)
            outcome = _Outcome(await output if is_async_tool else output)
        except Exception as error:
            outcome = _Outcome(str(error), error)
        # Outside the `except`, so that no later error has the tool's as its context: hooks may redact that one.
        return await call.check_outcome(outcome)

    async def guarded_async(*args: Any, **kwargs: Any) -> Any:
        return (await call_guarded(*args, **kwargs)).unwrap()

    def guarded_sync(*args: Any, **kwargs: Any) -> Any:
        return run_blocking(call_guarded(*args, **kwargs)).unwrap()

    is_async_tool = is_async(tool)
    guarded = functools.update_wrapper(guarded_async if is_async_tool else guarded_sync, tool)
    guarded.__name__ = name
    return cast(Tool, guarded)


def _check_tool(tool: Callable[..., Any], options: GuardOptions) -> None:
    if not (inspect.isroutine(tool) or isinstance(tool, functools.partial)) or isinstance(
        tool, staticmethod | classmethod
    ):
        raise TypeError("guard takes a function; put it below any other decorator, such as a framework's @tool")
    if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
        raise TypeError("hooks cannot see what a generator will give; return a list or a text")
    if unknown := options.keys() - GuardOptions.__annotations__.keys():
        raise TypeError(f"guard has no option {min(unknown)}")
    if not options.get("name") and getattr(tool, "__name__", "<lambda>") == "<lambda>":
        raise TypeError("this function has no name for hooks to match; give guard the option name")
    if not is_async(tool) and (is_async(options.get("on_ask")) or is_async(options.get("on_context"))):
        raise TypeError("on_ask and on_context may be async only for an async tool")
    if options.get("on_unavailable", "block") not in ("block", "allow"):
        raise ValueError('on_unavailable must be "block" or "allow"')
    check_number("approval_timeout", options.get("approval_timeout") or 0)


@dataclass
class _Outcome:
    """How a call ended. An error is carried as a value, since a coroutine would turn a StopIteration into another."""

    output: Any
    error: Exception | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.output


class _GuardedCall:
    def __init__(self, client: Operations, name: str, options: GuardOptions, arguments: ToolArguments) -> None:
        def value_of(option: Any) -> Any:
            return option(dict(arguments.by_name)) if callable(option) else option

        self._client = client
        self._name = name
        self._options = options
        self._arguments = arguments
        self._has_run = False
        self._fields = {key: value_of(options.get(key)) for key in ("session_key", "customer_id", "metadata")}
        self._data: dict[str, Any] = {
            "toolName": name,
            "tool": {"name": _SERVER_PREFIX.sub("", name)},
            "toolCallId": secrets.token_hex(16),
        }

    async def check_input(self) -> inspect.BoundArguments:
        """Returns the arguments to run the tool with."""
        snapshot = self._take_snapshot(self._arguments.input)
        self._data["toolInput"] = snapshot.json
        judged = await self._check_with_hooks("tool.pre_execute")
        self._data["toolInput"] = judged.get("toolInput")
        try:
            return self._arguments.with_input(snapshot.restore(self._data["toolInput"]))
        except ValueError as error:
            raise self._error("unjudged", str(error)) from None

    async def check_outcome(self, outcome: _Outcome) -> _Outcome:
        self._has_run = True
        snapshot = self._take_snapshot(outcome.output)
        self._data.update(toolOutput=snapshot.json, isError=outcome.error is not None)
        judged = await self._check_with_hooks("tool.post_execute")
        output = snapshot.restore(judged.get("toolOutput"))
        is_error = judged.get("isError")
        if not (outcome.error is not None if is_error is None else is_error):
            return _Outcome(output)
        if outcome.error is not None and output is outcome.output:
            return outcome
        text = judged.get("toolOutput")
        return _Outcome(None, ToolError(text if isinstance(text, str) else encode_json(text).decode()))

    def _take_snapshot(self, value: object) -> Snapshot:
        try:
            return Snapshot(value)
        except (TypeError, ValueError) as error:
            raise self._error("unjudged", str(error)) from error

    async def _check_with_hooks(self, type: str) -> dict[str, Any]:
        """Sends an event, waits for any approval, and raises unless it is allowed. Returns the data after the hooks."""
        try:
            answer = await self._client.send(type, self._data, lease=True, **self._fields)
        except (HooklineError, TypeError, ValueError) as error:
            is_unavailable = isinstance(error, HooklineError) and error.is_unavailable
            if is_unavailable and self._options.get("on_unavailable") == "allow":
                return self._data
            raise self._error("unjudged", str(error)) from error
        if answer.context:
            await _call_back(self._options.get("on_context"), answer.context)
        if answer.verdict == "block":
            raise self._error("blocked", answer.reason, answer.id)
        if answer.verdict == "ask" and answer.approval_id:
            await self._wait_for_person(answer, answer.approval_id)
        elif answer.verdict not in ("allow", "mute"):
            raise self._error("unjudged", f'this SDK cannot follow the verdict "{answer.verdict}"', answer.id)
        if "data" not in answer.model_fields_set:
            return self._data
        if not isinstance(answer.data, dict):
            raise self._error("unjudged", "a hook replaced the data with something that is not an object", answer.id)
        return answer.data

    async def _wait_for_person(self, answer: EventAnswer, approval_id: str) -> None:
        on_ask, timeout = self._options.get("on_ask"), self._options.get("approval_timeout")
        tell = functools.partial(_call_back, on_ask, Ask(approval_id, answer.reason)) if on_ask else None
        try:
            approval = await wait_with_lease(self._client._transport, approval_id, timeout, tell)
        except HooklineError as error:
            raise self._error(
                "expired" if error.code == "wait_timeout" else "unjudged", str(error), answer.id
            ) from error
        if approval.status != "approved":
            raise self._error("denied" if approval.status == "denied" else "expired", approval.reason, answer.id)

    def _error(self, code: GuardErrorCode, reason: str | None, event_id: str | None = None) -> GuardError:
        return GuardError(code, tool_name=self._name, ran=self._has_run, reason=reason, event_id=event_id)


async def _call_back(callback: Callable[[Any], object] | None, argument: object) -> None:
    if callback and isinstance(result := callback(argument), Awaitable):
        await result
