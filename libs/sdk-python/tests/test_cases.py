"""Runs the cases that the TypeScript SDK passes too, with the sync and with the async client."""

import pytest
import yaml
from conftest import ROOT
from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from hookline import GuardError, HooklineError, SignatureError, ToolError, verify_webhook

AREAS = yaml.safe_load((ROOT / "test/sdk-cases/cases.yaml").read_text(encoding="utf-8"))
CASES = [pytest.param(case, id=f"{area}: {case['name']}") for area, cases in AREAS.items() for case in cases]


def to_keywords(options):
    """The cases have TypeScript's names, and its milliseconds."""
    names = {"reconnectMs": "reconnect_timeout"}
    return {
        names.get(name, to_snake(name.removesuffix("Ms"))): value / 1000 if name.endswith("Ms") else value
        for name, value in options.items()
    }


def perform(hookline, call, webhook, seen):
    if "send" in call:
        return hookline.send(**to_keywords(call["send"]), dry_run=call.get("dryRun", False))
    if "sendBatch" in call:
        return hookline.send_batch([to_keywords(event) for event in call["sendBatch"]])
    if "request" in call:
        return hookline.request(**call["request"])
    if "guard" in call:
        return call_guarded(hookline, seen, **to_keywords(call["guard"]))
    if "waitForApproval" in call:
        answer = hookline.send("tool.pre_execute", {"toolName": "pay"})
        return hookline.wait_for_approval(answer.approval_id, **to_keywords(call["waitForApproval"]))
    if "verify" in call:
        secret = [webhook["keys"][name] for name in call["verify"]["with"]]
        endpoint_id = webhook["endpoints"].get(call["verify"].get("endpoint"))
        verify_webhook(webhook["body"], webhook["headers"], secret=secret, endpoint_id=endpoint_id)
        return "verified"
    run = hookline.start_run("clerk", "Where is my order?")
    if "waitForRun" in call:
        return hookline.wait_for_run(run.id)
    events = list(hookline.stream_run(run.id, **call["streamRun"]))
    first = events[0].number
    return {
        "text": "".join(event.text for event in events if event.type == "text"),
        "toolOutputs": [event.output for event in events if event.type == "tool_end"],
        "first": first,
        "hasGaps": any(event.number != first + index for index, event in enumerate(events)),
        "last": events[-1],
    }


def call_guarded(hookline, seen, input, returns=None, throws=None, **options):
    def pay(**given):
        seen["ranWith"].append(given)
        if throws:
            raise RuntimeError(throws)
        return returns

    def on_ask(ask):
        seen["questions"].append(ask.question)

    return hookline.guard(pay, on_ask=on_ask, on_context=seen["context"].extend, **options)(**input)


def describe(error):
    fields = {**vars(error), "message": str(error)}
    return {
        **fields,
        "idempotencyKey": fields.get("idempotency_key"),
        "retryAfterMs": (fields.get("retry_after") or 0) * 1000,
    }


def narrow(actual, wanted):
    """The parts of `actual` that `wanted` names, as for Vitest's `toMatchObject`."""
    if isinstance(actual, BaseModel):
        actual = actual.model_dump(by_alias=True)
    if isinstance(actual, dict) and isinstance(wanted, dict):
        return {key: narrow(actual[key], each) for key, each in wanted.items() if key in actual}
    if isinstance(actual, list) and isinstance(wanted, list) and len(actual) == len(wanted):
        return [narrow(one, other) for one, other in zip(actual, wanted, strict=True)]
    return actual


@pytest.mark.parametrize("case", CASES)
def test_case(case, stage, connect):
    stage.set(**case.get("given", {}))
    hookline = connect(**to_keywords(case.get("client", {})))
    seen = {"ranWith": [], "questions": [], "context": []}
    try:
        seen["result"] = perform(hookline, case["call"], stage.scene.get("webhook"), seen)
    except (HooklineError, GuardError, SignatureError, ToolError) as error:
        if "error" not in case["expect"]:
            raise
        seen["error"] = describe(error)
    assert narrow({**seen, **stage.observe()}, case["expect"]) == case["expect"]
