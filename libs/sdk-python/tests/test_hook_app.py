import base64
import hmac
import time

import httpx
import pytest
from conftest import wait_until
from starlette.applications import Starlette
from starlette.routing import Route

from hookline import EndpointApp, HookApp, verify_webhook

KEY = bytes(range(32))
SECRET = "whsec_" + base64.b64encode(KEY).decode()
EVENT = b'{"id":"e","type":"a.b","timestamp":"2026-01-02T00:00:00Z","data":null}'


def sign(body):
    now = str(int(time.time()))
    signature = base64.b64encode(hmac.digest(KEY, f"id.{now}.".encode() + body, "sha256")).decode()
    return {"Webhook-Id": "id", "Webhook-Timestamp": now, "Webhook-Signature": f"v1,{signature}"}


def post(url, body=EVENT):
    return httpx.post(url, content=body, headers=sign(body))


@pytest.mark.parametrize("is_routed", [False, True])
def test_it_answers_hookline_alone_and_as_a_route(stage, serve, is_routed):
    async def count(event):
        reply = {"text": f"for {event.customer_id} in {event.session_key}"}
        return {"data": event.data + 1, "metadata": {"seen_by": event.actor.type}, "reply": reply}

    hooks = {"order.paid": count, "order.held": lambda event: {"verdict": "ask", "expires_in_ms": 60_000}}
    app = HookApp(hooks, secret=[None, SECRET])
    url = serve(Starlette(routes=[Route("/hook", app)]) if is_routed else app) + "/hook"
    hook = {"kind": "http", "mode": "blocking", "events": ["order.*"], "config": {"url": url, "secret": SECRET}}
    hookline = stage.set(hooks=[hook]).direct
    answer = hookline.send("order.paid", 2**64, customer_id="acme", session_key="s")
    assert (answer.data, answer.metadata, answer.reply.text) == (2**64 + 1, {"seen_by": "key"}, "for acme in s")
    assert hookline.send("order.held").verdict == "ask"
    assert hookline.send("order.other").verdict == "allow"


def test_an_endpoint_gets_a_customers_event(stage, serve):
    events = []
    url = serve(EndpointApp(lambda event: events.append(event) or "private", secret=SECRET))
    hookline = stage.set().direct
    hookline.save_event_type("invoice.paid")
    hookline.save_customer("acme")
    hookline.add_endpoint("acme", url, secret=SECRET)
    answer = hookline.send("invoice.paid", {"total": 12}, customer_id="acme")
    assert [(event.id, event.data) for event in wait_until(lambda: events)] == [(answer.id, {"total": 12})]
    assert post(url).json() == {}


def test_a_bad_request_is_refused_with_its_cause(serve):
    events = []
    url = serve(HookApp(events.append, secret=SECRET, max_body_bytes=len(EVENT)))
    for response, status, message in [
        (httpx.get(url), 405, "only POST"),
        (httpx.post(url, content=EVENT), 401, "webhook-id is missing"),
        (httpx.post(url, content=EVENT, headers=sign(b"other")), 401, "no signature matches"),
        (post(url, EVENT + b" "), 413, "max_body_bytes"),
        (httpx.post(url, content=iter([EVENT, b" "]), headers=sign(EVENT + b" ")), 413, "max_body_bytes"),
        (post(url, b"[1]"), 400, "use verify_webhook"),
        (post(url, b"\xff"), 400, "use verify_webhook"),
    ]:
        assert (response.status_code, message in response.json()["error"]) == (status, True)
    assert events == []
    assert post(url).status_code == 200


@pytest.mark.parametrize("hook", [lambda event: {}["a secret"], lambda event: False, lambda event: {"data": object()}])
def test_a_hook_that_fails_or_answers_nonsense_gets_a_500_that_says_nothing(serve, caplog, hook):
    response = post(serve(HookApp(hook, secret=SECRET)))
    assert (response.status_code, response.json()) == (500, {"error": "the hook failed; see the receiver's log"})
    assert "the hook failed on the event e" in caplog.text


def test_a_wrong_use_is_refused_at_the_start():
    for secret in (None, "", [None]):
        with pytest.raises(ValueError, match="secret is not set"):
            HookApp(print, secret=secret)
    with pytest.raises(ValueError, match="secret must be whsec_"):
        HookApp(print, secret="whsec_c2hvcnQ=")
    with pytest.raises(ValueError, match="is a pattern"):
        HookApp({"tool.*": print}, secret=SECRET)
    with pytest.raises(TypeError, match="raw body"):
        verify_webhook({"id": "e"}, sign(EVENT), secret=SECRET)
