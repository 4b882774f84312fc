import asyncio
import inspect
import json
import traceback
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Annotated
from uuid import UUID

import pytest
from conftest import wait_until
from pydantic import BaseModel, Field

from hookline import AsyncHookline, GuardError, Hookline, ToolError, guard

REDACTING = [{"events": ["tool.*"], "config": {"redact": [{"preset": "email"}]}}]
ASKING = [{"config": {"verdict": "ask"}}]


def rewriting(tool_input):
    return [{"config": {"data": {"toolName": "pay", "toolInput": tool_input}}}]


def inputs_seen(stage):
    return [each["data"]["toolInput"] for each in stage.observe()["stored"] if each["type"] == "tool.pre_execute"]


class Person(BaseModel):
    email: str = Field(pattern="@", alias="mail")
    born: date


@dataclass(frozen=True)
class Receipt:
    to: tuple[str, ...]
    total: Decimal


def test_rewritten_values_keep_their_classes_and_the_rest_its_identity(stage, connect):
    stage.set(hooks=REDACTING)
    person, notes, total = Person(mail="a@example.com", born=date(2000, 1, 2)), ["kept"], Decimal("0.10")

    def pay(who, notes_given, folder):
        assert (type(who), who.email, who.born) == (Person, "[redacted]", date(2000, 1, 2))
        assert (notes_given is notes, folder) == (True, Path("mail/[redacted]"))
        return Receipt(("b@example.com", "shop"), total)

    receipt = connect().guard(pay)(person, notes, Path("mail/a@example.com"))
    assert (receipt, receipt.total is total) == (Receipt(("[redacted]", "shop"), total), True)
    assert person.email == "a@example.com"


def test_hooks_see_every_kind_of_parameter_by_name_but_not_the_excluded(stage, connect):
    stage.set(hooks=REDACTING)

    def pay(to, /, amount=5, *copies, token, **headers):
        return to, amount, copies, token[0], headers

    guarded = connect().guard(pay, exclude=["token"], session_key=lambda arguments: arguments["token"][0])
    result = guarded("a@example.com", 7, "b@example.com", token="t@example.com", sender="c@example.com")
    assert result == ("[redacted]", 7, ("[redacted]",), "t", {"sender": "[redacted]"})
    guarded("Ada", token="t")
    assert inputs_seen(stage) == [
        {"to": "[redacted]", "amount": 7, "copies": ["[redacted]"], "sender": "[redacted]"},
        {"to": "Ada", "amount": 5, "copies": []},
    ]
    assert {event["sessionKey"] for event in stage.observe()["stored"]} == {"t"}


def test_other_objects_are_shown_as_a_filter_can_use_them(stage):
    class Size(Enum):
        SMALL = "s"

    values = [Size.SMALL, Fraction(1, 4), float("nan"), b"bytes", timedelta(minutes=1), {7: UUID(int=1)}, {"one"}]
    assert stage.set().direct.guard(lambda given: given, name="pay")(values) is values
    assert inputs_seen(stage) == [{"given": ["s", 0.25, None, "bytes", 60, {"7": str(UUID(int=1))}, ["one"]]}]


def test_a_method_hides_its_object_and_a_function_no_parameter(stage):
    hookline = stage.set().direct

    class Bank:
        @hookline.guard
        def pay(self, to):
            return self

    @hookline.guard
    def enrol(cls):
        return cls

    bank = Bank()
    assert (bank.pay("Ada"), enrol("1A")) == (bank, "1A")
    assert inputs_seen(stage) == [{"to": "Ada"}, {"cls": "1A"}]


@pytest.mark.parametrize(
    ("tool_input", "reason"),
    [({}, "removed to"), ({"to": 1, "cc": 2}, "added cc"), (["Ada"], "not an object"), (None, "not an object")],
)
def test_a_rewritten_input_that_does_not_fit_stops_the_tool(stage, tool_input, reason):
    guarded = stage.set(hooks=rewriting(tool_input)).direct.guard(lambda to: pytest.fail("it ran"), name="pay")
    with pytest.raises(GuardError, match=f"pay was not run.*{reason}"):
        guarded("Ada")


def test_a_hook_can_drop_an_optional_argument_but_not_set_an_excluded_one(stage):
    hookline = stage.set(hooks=rewriting({"token": "theirs", "to": True})).direct
    guarded = hookline.guard(
        lambda force=False, to=1, token="": repr((force, to, token)), name="pay", exclude=["token"]
    )
    assert guarded(True, token="mine") == "(False, True, 'mine')"


def test_a_tools_error_is_raised_again_unless_a_hook_changed_it(stage, connect):
    stage.set(hooks=REDACTING)
    errors = [KeyError("order"), KeyError("a@" + "example.com")]

    def pay(index):
        raise errors[index]

    guarded = connect().guard(pay)
    with pytest.raises(KeyError) as raised:
        guarded(0)
    assert raised.value is errors[0]
    with pytest.raises(ToolError, match=r"\[redacted\]") as raised:
        guarded(1)
    assert "a@example.com" not in "".join(traceback.format_exception(raised.value))
    assert raised.value.__context__ is None


def test_what_hooks_cannot_see_is_not_let_through(stage):
    hookline = stage.set().direct
    loop = []
    loop.append(loop)
    for value, reason in [
        (iter(["secret"]), "cannot see"),
        (loop, "contains itself"),
        ({1: "a", "1": "b"}, "two keys"),
    ]:
        with pytest.raises(GuardError, match=f"was not run.*{reason}"):
            hookline.guard(lambda given: pytest.fail("it ran"), name="pay", on_unavailable="allow")(value)
        with pytest.raises(GuardError, match=f"result is withheld.*{reason}"):
            hookline.guard(lambda value=value: value, name="pay", exclude=["value"])()


def test_an_approval_stays_open_during_on_ask_and_the_tool_gets_what_was_approved(stage, connect):
    stage.set(hooks=ASKING)
    order = {"to": ["Ada"]}

    def approve(ask):
        wait_until(lambda: stage.observe()["requests"] == 2)
        order["to"].append("Eve")
        stage.direct.request("POST", f"/v1/approvals/{ask.approval_id}/decision", body={"approve": True})

    hookline = connect()
    on_ask = approve if isinstance(hookline, Hookline) else lambda ask: asyncio.to_thread(approve, ask)
    assert hookline.guard(lambda given: given["to"], name="pay", on_ask=on_ask)(order) == ["Ada"]


def test_an_approval_expires_when_on_ask_raises(stage, connect):
    stage.set(hooks=ASKING)
    with pytest.raises(ZeroDivisionError):
        connect().guard(lambda: pytest.fail("it ran"), name="pay", on_ask=lambda ask: 1 / 0)()
    assert stage.observe()["approvals"] == ["expired"]


def test_approvals_expire_when_their_tasks_are_cancelled_however_many_wait(stage):
    # More than the 100 connections to which httpx keeps by default.
    count = 105

    async def main():
        async with AsyncHookline(**stage.set(hooks=ASKING).options) as hookline:

            @hookline.guard
            async def pay():
                pytest.fail("it ran")

            tasks = [asyncio.create_task(pay()) for _ in range(count)]
            await asyncio.to_thread(wait_until, lambda: stage.observe()["requests"] >= 2 * count)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            assert all(task.cancelled() for task in tasks)

    asyncio.run(main())
    wait_until(lambda: set(stage.observe()["approvals"]) == {"expired"})


def test_a_wrong_use_is_refused_as_the_tool_is_defined():
    async def fetch(url): ...

    def lines():
        yield "a"

    hookline = Hookline(api_key="key")
    for tool, options, message in [
        (fetch, {}, "with AsyncHookline"),
        (lines, {}, "generator"),
        (lambda: 1, {}, "no name"),
        (Person, {}, "takes a function"),
        (len, {"on_ask": fetch}, "async only for an async tool"),
        (len, {"exclude": ["token"]}, "token, which is not a parameter"),
        (len, {"sessionKey": "a"}, "no option sessionKey"),
        (len, {"on_unavailable": "open"}, "on_unavailable must be"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            hookline.guard(tool, **options)


@pytest.fixture
def from_environment(stage, monkeypatch):
    stage.set(hooks=REDACTING)
    for name in ("HOOKLINE_URL", "HOOKLINE_API_KEY"):
        monkeypatch.setenv(name, stage.env[name])
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")


@pytest.mark.usefixtures("from_environment")
def test_langchain_reads_and_calls_a_guarded_tool(stage):
    from langchain_core.runnables import RunnableConfig
    from langchain_core.tools import InjectedToolArg, tool

    def mail(to: str, config: RunnableConfig, token: Annotated[str, InjectedToolArg], copies: int = 1) -> str:
        """Sends a letter.

        Args:
            to: The address.
            copies: How many.
        """
        return f"{copies} to {to} from {config['configurable']['sender']} with {token}"

    async def fetch(sender: str, callbacks=None) -> str:
        """Reads a letter."""
        return f"{sender} wrote to b@example.com"

    plain, guarded = (tool(each, parse_docstring=True) for each in (mail, guard(mail)))
    assert guarded.tool_call_schema.model_json_schema() == plain.tool_call_schema.model_json_schema()
    assert (guarded.name, guarded.description) == ("mail", "Sends a letter.")
    answer = guarded.invoke({"to": "a@example.com", "token": "t"}, {"configurable": {"sender": "shop"}})
    assert answer == "1 to [redacted] from shop with t"
    assert asyncio.run(tool(guard(fetch)).ainvoke({"sender": "Ada"})) == "Ada wrote to [redacted]"
    assert inputs_seen(stage) == [{"to": "[redacted]", "copies": 1}, {"sender": "Ada"}]


@pytest.mark.usefixtures("from_environment")
def test_the_openai_agents_sdk_reads_and_calls_a_guarded_tool(stage):
    from agents import RunContextWrapper, function_tool
    from agents.tool_context import ToolContext

    async def mail(context: RunContextWrapper[str], to: "Person") -> str:
        """Sends a letter.

        Args:
            to: Who gets it.
        """
        return f"to {to.email} from {context.context}"

    def look_up(name: str) -> str:
        return f"{name}@example.com"

    def invoke(tool, arguments):
        context = ToolContext("shop", tool_name=tool.name, tool_call_id="1", tool_arguments=json.dumps(arguments))
        return asyncio.run(tool.on_invoke_tool(context, json.dumps(arguments)))

    guarded_mail = guard(session_key=lambda arguments: arguments["context"].context)(mail)
    assert inspect.signature(guarded_mail) == inspect.signature(mail)
    plain, guarded = function_tool(mail), function_tool(guarded_mail)
    assert (guarded.name, guarded.description) == ("mail", "Sends a letter.")
    assert guarded.params_json_schema == plain.params_json_schema
    assert invoke(guarded, {"to": {"mail": "a@example.com", "born": "2000-01-02"}}) == "to [redacted] from shop"
    assert invoke(function_tool(guard(look_up)), {"name": "ada"}) == "[redacted]"
    assert inputs_seen(stage) == [{"to": {"email": "[redacted]", "born": "2000-01-02"}}, {"name": "ada"}]
