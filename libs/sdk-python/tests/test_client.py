import asyncio
import inspect
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from decimal import Decimal

import httpx
import pytest

from hookline import AsyncHookline, GuardError, Hookline, HooklineError


def test_both_clients_have_the_same_methods():
    def methods(client):
        return {name: inspect.signature(getattr(client, name)) for name in dir(client) if not name.startswith("_")}

    expected = methods(AsyncHookline)
    expected["close"] = expected.pop("aclose")
    assert methods(Hookline) == expected


def test_a_decimal_is_stored_with_every_digit(stage, connect):
    stage.set()
    at = datetime(2026, 1, 2, tzinfo=timezone.utc)
    answer = connect().send("order.paid", {"total": Decimal("12345678901234567890.10"), "at": at}, timestamp=at)
    headers = {"authorization": f"Bearer {stage.scene['apiKey']}"}
    stored = httpx.get(f"{stage.scene['url']}/v1/events/{answer.id}", headers=headers)
    assert '{"total":12345678901234567890.10,"at":"2026-01-02T00:00:00Z"}' in stored.text
    assert stored.json()["timestamp"] == "2026-01-02T00:00:00.000Z"


def test_an_integer_too_long_for_python_does_not_stop_a_reader(stage, connect):
    stage.set()
    hookline, data = connect(), [Decimal("9" * 5000), 1]
    hookline.send("order.paid", data)
    assert repr(next(hookline.follow(type="order.*", cursor="0")).data) == repr(data)


def test_lists_are_paged_and_followed(stage, connect):
    stage.set()
    hookline = connect()
    assert hookline.send_batch([]) == []
    hookline.send_batch({"type": "order.paid", "data": n, "session_key": "qq:group/7"} for n in range(5))
    assert [event["data"] for event in hookline.paginate("/v1/events", query={"limit": 2})] == [4, 3, 2, 1, 0]
    followed = hookline.follow(type="order.*", cursor="0")
    assert [next(followed).data for _ in range(5)] == [0, 1, 2, 3, 4]
    assert hookline.request("delete", "/v1/sessions/{id}", path={"id": "qq:group/7"}) is None


def test_a_message_gets_its_reply(stage, connect):
    stage.set(hooks=[{"events": ["message.receive"], "config": {"reply": {"text": "pong"}}}], faults=["lose"])
    hookline = connect()
    assert hookline.send_message("ping", session_key=7).reply.text == "pong"
    queued = hookline.send_message("ping", session_key=7, wait=0)
    assert hookline.wait_for_message(queued.id).status == "completed"
    assert len(list(hookline.paginate("/v1/messages"))) == 2


def test_a_customer_is_set_up_and_reads_its_feed(stage, connect):
    stage.set()
    hookline = connect()
    assert hookline.save_event_type("invoice.paid", schema={"type": "object"}).schema_ == {"type": "object"}
    hookline.save_customer("acme", name="Acme", events_per_second=50)
    customer = hookline.save_customer("acme", events_per_second=None)
    assert (customer.name, customer.events_per_second) == ("Acme", None)
    oauth2 = {"tokenUrl": stage.scene["url"], "clientId": "a", "clientSecret": "b"}
    endpoint = hookline.add_endpoint("acme", stage.scene["url"], enabled=False, timeout_ms=900, oauth2=oauth2)
    assert (endpoint.secret[:6], endpoint.timeout_ms, endpoint.oauth2.client_id) == ("whsec_", 900, "a")
    for total in range(3):
        hookline.send("invoice.paid", {"total": total}, customer_id="acme")
    portal = connect(api_key=hookline.create_portal_link("acme", read_only=True).token)
    first = next(portal.feed(limit=1, poll_interval=0.02))
    rest = portal.feed(cursor=first.next_cursor, limit=1, poll_interval=0.02)
    assert [page.items[0].data["total"] for page in (first, next(rest), next(rest))] == [0, 1, 2]
    assert [len(page.items) for page in hookline.feed("acme", type="invoice.*", until_caught_up=True)] == [3]
    with pytest.raises(ValueError, match="needs a customer_id"):
        next(hookline.feed())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"api_key": " "}, "there is no key"),
        ({"api_key": "a\nb"}, "api_key has a line break"),
        ({"url": "127.0.0.1:4665"}, "url must be an address"),
        ({"url": "http://user:secret@127.0.0.1"}, "url must be an address"),
        ({"url": "http://127.0.0.1:port"}, "url must be an address"),
        ({"timeout": float("nan")}, "timeout must be a number"),
        ({"max_retries": "3"}, "max_retries must be a number"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message) as raised:
        Hookline(**{"api_key": "key", **options})
    assert "secret" not in str(raised.value)


def test_a_bad_call_is_refused_before_any_request(stage, connect):
    stage.set()
    hookline = connect()
    with pytest.raises(ValueError, match="idempotency_key has a line break"):
        hookline.send("a.b", idempotency_key="a\r\nb")
    with pytest.raises(TypeError, match="type object cannot be sent as JSON"):
        hookline.send("a.b", object())
    with pytest.raises(ValueError, match="needs a value for id"):
        hookline.wait_for_run("..")
    with pytest.raises(ValueError, match="starts with a slash"):
        hookline.request("GET", "@127.0.0.1/v1/me")
    assert stage.observe()["requests"] == 0


def test_with_options_leaves_the_first_client_as_it_was(stage):
    stage.set(faults=[{"status": 503}] * 2)
    with Hookline(**stage.options) as hookline:
        with pytest.raises(HooklineError):
            hookline.with_options(max_retries=0).send("a.b")
        assert hookline.send("a.b").verdict == "allow"


def test_a_given_http_client_is_used_and_left_open(stage):
    stage.set(faults=[{"status": 307, "headers": {"location": "/v1/me"}}])
    requests = []
    with httpx.Client(follow_redirects=True, event_hooks={"request": [requests.append]}) as given:
        with Hookline(**stage.options, http_client=given) as hookline, pytest.raises(HooklineError, match="307"):
            hookline.send("a.b")
        assert (len(requests), given.is_closed) == (1, False)


def test_a_client_serves_many_threads_and_event_loops(stage):
    stage.set()
    with Hookline(**stage.options) as hookline, ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda n: hookline.send("a.b", n).id, range(40)))) == 40
        shared = AsyncHookline(**stage.options)

        async def send_with_both():
            return (await shared.send("a.b")).verdict, hookline.send("a.b").verdict

        assert [asyncio.run(send_with_both()) for _ in range(2)] == [("allow", "allow")] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_forked_processes_do_not_read_each_others_answers(stage):
    program = """
import os
from hookline import Hookline
hookline = Hookline(max_retries=0, timeout=20)
hookline.send("a.b")
child = os.fork()
assert all(hookline.send("a.b", metadata={"by": child}).metadata == {"by": child} for _ in range(30))
assert not child or os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-c", program], env=stage.set().env, check=True)


def test_errors_survive_pickling(stage):
    with pytest.raises(HooklineError) as raised:
        stage.set().direct.send("no dots")
    for error in (raised.value, GuardError("blocked", tool_name="pay", ran=False, reason="no")):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_a_run_event_of_an_unknown_type_is_skipped():
    events = [("mood", {}), ("text", {"text": "hi"})]
    text = "".join(
        f"id: {number}\nevent: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n"
        for number, (name, fields) in enumerate(events, 1)
    )
    answers = {
        "0": httpx.Response(200, text=text, headers={"content-type": "text/event-stream"}),
        "2": httpx.Response(204),
    }
    given = httpx.Client(transport=httpx.MockTransport(lambda request: answers[request.url.params["after"]]))
    hookline = Hookline(api_key="key", http_client=given, retry_delay=0)
    assert [(event.number, event.text) for event in hookline.stream_run("run")] == [(2, "hi")]
