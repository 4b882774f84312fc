"""The calls of the API, written once. `AsyncHookline` inherits them, and `Hookline` runs them on a `BlockingIo`."""

import secrets
import time
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from typing import Any

from typing_extensions import Unpack

from . import models
from ._errors import HooklineError
from ._json import encode_json
from ._model import Model, to_body
from ._options import check_number
from ._run_stream import RunEvent, follow_run
from ._transport import Call, Transport
from ._waits import MIN_POLL_SECONDS, POLL_SECONDS, Deadline, call_through_outage, poll_while, wait_with_lease

# A POST to one of these takes an idempotency key, and so can be retried.
_IDEMPOTENT_ROUTES = ("/v1/events", "/v1/messages", "/v1/runs")


class _Page(Model):
    items: list[Any]
    next_cursor: str | None = None
    caught_up: bool = False


class _Portal(Model):
    customer_id: str


class _Me(Model):
    portal: _Portal | None = None


class Operations:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def send(
        self,
        type: str,
        data: Any = None,
        *,
        idempotency_key: str | int | None = None,
        dry_run: bool = False,
        lease: bool = False,
        batch: bool = True,
        **fields: Unpack[models.PostEvent],
    ) -> models.EventAnswer:
        """Posts an event. A block is an answer, not an error.

        A dry run calls the blocking hooks, and stores and delivers nothing. With `lease`, an approval that the event
        opens expires unless `wait_for_approval` with `lease` follows within 5 seconds. The async client puts concurrent
        sends into one request; `batch=False` gives this one its own.
        """
        body = to_body({"type": type, "data": data, **fields})
        query = {"dryRun": dry_run or None, "lease": lease or None}
        call = _make_call("POST", "/v1/events", query=query, body=body, idempotency_key=idempotency_key)
        if dry_run:
            return await self._transport.call(call, models.EventAnswer)
        return await self._post_event(call, body, batch and not lease)

    async def _post_event(self, call: Call, body: Mapping[str, Any], may_batch: bool) -> models.EventAnswer:
        """The async client overrides this, to batch."""
        return await self._transport.call(call, models.EventAnswer)

    async def send_batch(
        self, events: Iterable[models.BatchItem], *, idempotency_key: str | int | None = None, dry_run: bool = False
    ) -> list[models.EventAnswer | models.RefusedEvent]:
        """Posts up to 500 events in one commit. A bad one fails alone, and its result is a `RefusedEvent`."""
        key = _key_or_new(idempotency_key)
        items = [{"idempotencyKey": f"{key}:{index}", **to_body(event)} for index, event in enumerate(events)]
        if not items:
            return []
        query, body = {"dryRun": dry_run or None}, encode_json({"events": items})
        call = Call("POST", "/v1/events/batch", query=query, body=body, is_repeatable=not dry_run)
        try:
            return (await self._transport.call(call, models.BatchAnswer)).results
        except HooklineError as error:
            error.idempotency_key = key
            raise

    async def send_message(
        self,
        content: str | Sequence[Any],
        *,
        wait: float = 120,
        idempotency_key: str | int | None = None,
        **fields: Unpack[models.PostMessage],
    ) -> models.Message:
        """Takes a chat message through its stages. Returns at the end, when it needs a person, or after `wait` s."""
        ends_at = time.monotonic() + wait
        body = to_body({"content": content, **fields})
        call = _make_call("POST", "/v1/messages", query={"wait": wait}, body=body, idempotency_key=idempotency_key)
        message = await self._transport.call(call, models.Message)
        # An api process that is shutting down answers early. The rest of the wait goes to another one.
        while message.status in ("queued", "running") and not message.approval_id:
            left = int(ends_at - time.monotonic())
            if left < 1:
                break
            await self._transport.io.sleep(MIN_POLL_SECONDS)
            call = Call("GET", "/v1/messages/{id}", {"id": message.id}, {"wait": left})
            message = await call_through_outage(self._transport, call, models.Message)
        return message

    async def start_run(
        self,
        agent: str,
        input: str | Sequence[Any],
        *,
        idempotency_key: str | int | None = None,
        **fields: Unpack[models.CreateRun],
    ) -> models.Run:
        """Gives an agent a task, and returns at once."""
        body = to_body({"agent": agent, "input": input, **fields})
        call = _make_call("POST", "/v1/runs", body=body, idempotency_key=idempotency_key)
        return await self._transport.call(call, models.Run)

    def stream_run(self, id: str, *, after: int = 0) -> AsyncGenerator[RunEvent, None]:
        """A run's events, up to `done`. A lost connection is made again, with no gap and no repeat."""
        return follow_run(self._transport, id, after)

    async def wait_for_run(self, id: str, *, until_waiting: bool = False, timeout: float | None = None) -> models.Run:
        """The run once it has ended, however it did; or, with `until_waiting`, as soon as it needs a person."""
        statuses = ["queued", "running"] if until_waiting else ["queued", "running", "waiting"]
        return await poll_while(self._transport, "/v1/runs/{id}", id, models.Run, statuses, Deadline(timeout, id))

    async def wait_for_message(self, id: str, *, timeout: float | None = None) -> models.Message:
        """The message once it has ended."""
        statuses, deadline = ["queued", "running", "waiting"], Deadline(timeout, id)
        return await poll_while(self._transport, "/v1/messages/{id}", id, models.Message, statuses, deadline)

    async def wait_for_approval(
        self, id: str, *, lease: bool = False, timeout: float | None = None
    ) -> models.ApprovalDetail:
        """The approval once it is approved, denied or expired. With `lease`, it expires if the wait ends first."""
        if lease:
            return await wait_with_lease(self._transport, id, timeout)
        deadline = Deadline(timeout, id)
        return await poll_while(self._transport, "/v1/approvals/{id}", id, models.ApprovalDetail, ["pending"], deadline)

    async def save_customer(self, id: str | int, **fields: Unpack[models.SaveCustomer]) -> models.Customer:
        """Makes a customer, or changes it. A field that is left out keeps its value, and None clears it."""
        body = encode_json(to_body(fields, keep_none=tuple(fields)))
        call = Call("PUT", "/v1/customers/{id}", {"id": id}, body=body, is_repeatable=True)
        return await self._transport.call(call, models.Customer)

    async def create_portal_link(self, id: str | int, **fields: Unpack[models.CreatePortalLink]) -> models.PortalLink:
        """A link to the customer's portal, and a token for its routes. Give them to nobody but that customer."""
        body = encode_json(to_body(fields))
        # A link whose answer was lost is known to nobody, and expires.
        call = Call("POST", "/v1/customers/{id}/portal-links", {"id": id}, body=body, is_repeatable=True)
        return await self._transport.call(call, models.PortalLink)

    async def add_endpoint(
        self, id: str | int, url: str, **fields: Unpack[models.CreateEndpoint]
    ) -> models.SavedEndpoint:
        """Adds an endpoint to a customer. The answer's `secret` is shown only this once."""
        body = encode_json(to_body({"url": url, **fields}))
        call = Call("POST", "/v1/customers/{id}/endpoints", {"id": id}, body=body)
        return await self._transport.call(call, models.SavedEndpoint)

    async def save_event_type(self, name: str, **fields: Unpack[models.SaveEventType]) -> models.EventType:
        """Puts a type into the catalog, or replaces all of its fields."""
        body = encode_json(to_body(fields))
        call = Call("PUT", "/v1/event-types/{name}", {"name": name}, body=body, is_repeatable=True)
        return await self._transport.call(call, models.EventType)

    async def feed(
        self,
        customer_id: str | int | None = None,
        *,
        cursor: str | None = None,
        type: str | None = None,
        limit: int | None = None,
        poll_interval: float = 2,
        until_caught_up: bool = False,
    ) -> AsyncGenerator[models.Feed, None]:
        """A customer's events in pages, oldest first. With the customer's portal token as the key, give no id.

        Save each page's `next_cursor` once you have handled its `items`, and pass it as `cursor` to go on after them.
        """
        check_number("poll_interval", poll_interval)
        if customer_id is None:
            portal = (await call_through_outage(self._transport, Call("GET", "/v1/me"), _Me)).portal
            if portal is None:
                raise ValueError("feed needs a customer_id, since the key is not a portal token")
            customer_id = portal.customer_id
        while True:
            query = {"cursor": cursor, "type": type, "limit": limit}
            call = Call("GET", "/v1/customers/{id}/events", {"id": customer_id}, query)
            page = await call_through_outage(self._transport, call, models.Feed)
            cursor = page.next_cursor
            if page.items:
                yield page
            if page.caught_up:
                if until_caught_up:
                    return
                await self._transport.io.sleep(poll_interval)

    async def follow(
        self,
        *,
        type: str | None = None,
        session_key: str | int | None = None,
        customer_id: str | int | None = None,
        verdict: str | None = None,
        cursor: str | None = None,
    ) -> AsyncGenerator[models.Event, None]:
        """New events as they are accepted, without end."""
        query = {"type": type, "sessionKey": session_key, "customerId": customer_id, "verdict": verdict}
        while True:
            # The first request does not wait: if a long poll with no cursor broke, its events would be lost.
            position = {"cursor": cursor, "wait": POLL_SECONDS if cursor else 0}
            call = Call("GET", "/v1/events/follow", query={**query, **position})
            page = await call_through_outage(self._transport, call, models.FollowedEvents)
            for event in page.items:
                yield event
            cursor = page.next_cursor

    async def request(
        self,
        method: str,
        route: str,
        *,
        path: Mapping[str, object] | None = None,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        idempotency_key: str | int | None = None,
    ) -> Any:
        """Calls any JSON route, such as `/v1/hooks/{id}`. What it takes and returns has the API's own names."""
        return await self._transport.call_json(_make_call(method.upper(), route, path, query, body, idempotency_key))

    async def paginate(
        self, route: str, *, path: Mapping[str, object] | None = None, query: Mapping[str, Any] | None = None
    ) -> AsyncGenerator[Any, None]:
        """Every item of a list, as plain JSON. A page is fetched when the one before it is used up."""
        while True:
            page = await self._transport.call(Call("GET", route, path, query), _Page)
            for item in page.items:
                yield item
            # A customer's feed has a cursor on its last page too.
            if not page.next_cursor or page.caught_up:
                return
            query = {**(query or {}), "cursor": page.next_cursor}


def _make_call(
    method: str,
    route: str,
    path: Mapping[str, object] | None = None,
    query: Mapping[str, Any] | None = None,
    body: Any = None,
    idempotency_key: str | int | None = None,
) -> Call:
    # The server ignores the key of a dry run, so a retry would call the hooks again.
    is_keyed = method == "POST" and route in _IDEMPOTENT_ROUTES and not (query or {}).get("dryRun")
    key = _key_or_new(idempotency_key) if is_keyed or idempotency_key is not None else None
    return Call(method, route, path, query, None if body is None else encode_json(body), key, is_keyed)


def _key_or_new(key: str | int | None) -> str:
    return secrets.token_hex(16) if key is None else str(key)
