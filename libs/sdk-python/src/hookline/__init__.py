"""The client, tool guard and hook server for Hookline. The API's types are in `hookline.models`."""

from ._clients import AsyncHookline, Hookline, guard
from ._errors import GuardError, HooklineError, SignatureError, ToolError
from ._guard import Ask, GuardOptions
from ._hook_app import EndpointApp, HookApp, HookEvent
from ._run_stream import RunDone, RunEvent, RunPlanChange, RunReset, RunStatus, RunText, RunToolEnd, RunToolStart
from ._signature import verify_webhook
from .models import Answer

__all__ = [
    "Answer",
    "Ask",
    "AsyncHookline",
    "EndpointApp",
    "GuardError",
    "GuardOptions",
    "HookApp",
    "HookEvent",
    "Hookline",
    "HooklineError",
    "RunDone",
    "RunEvent",
    "RunPlanChange",
    "RunReset",
    "RunStatus",
    "RunText",
    "RunToolEnd",
    "RunToolStart",
    "SignatureError",
    "ToolError",
    "guard",
    "verify_webhook",
]
