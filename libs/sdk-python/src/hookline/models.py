# Written by `npm run openapi`. Do not edit.
"""The API's types: models for what Hookline sends, and typed dicts for what it takes."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from typing_extensions import Required, TypedDict

from ._model import Model


class Actor(Model):
    type: str
    """What it is, such as `key` or `system`."""
    id: str
    """Its id."""
    name: str
    """Its name at the time."""


class ApprovalPreview(Model):
    actor: Actor
    """Who raised the event. A run has its agent's name."""
    tool_name: str | None
    """The tool that the event names."""
    excerpt: str
    """The start of the tool's input, or else of the event's data, as stored JSON text."""


class Reply(Model):
    text: str
    """What to say."""
    source: Literal["command", "task", "plugin", "ai"] | str | None = None
    """What produced it."""
    metadata: dict[str, Any] | None = None
    """Anything that the frontend should know about it."""


class TraceEntry(Model):
    hook_id: str
    """The hook."""
    name: str
    """Its name at the time."""
    mode: Literal["async", "sync", "blocking"] | str
    """How it ran."""
    shadow: bool
    """It was only traced, and changed nothing."""
    verdict: Literal["allow", "mute", "ask", "block"] | str | None
    """What it said, or its `onFailure`. Null for a sync hook."""
    reason: str | None
    """Its reason."""
    changed: list[Literal["data", "metadata", "reply"] | str]
    """What it changed."""
    paths: list[str]
    """Where, such as `data.content`: at most 20 for each."""
    duration_ms: int
    """How long it took."""
    error: str | None
    """Why it failed."""
    logs: list[str] | None = None
    """What its script logged, if anything. It is stored only when no hook changed the event."""


class Masking(Model):
    hook_id: str
    """The rule."""
    name: str
    """Its name at the time."""
    paths: list[str]
    """Where it masked, such as `data.content`."""


class Event(Model):
    id: str
    """Starts with `evt_`."""
    verdict: Literal["allow", "mute", "ask", "block"] | str
    """The strictest verdict of the blocking hooks."""
    reason: str | None
    """Why."""
    reply: Reply | None
    """The reply as the hooks left it."""
    context: list[str]
    """Text for the model, from all hooks."""
    metadata: dict[str, Any]
    """The metadata as the hooks left it."""
    hooks: list[TraceEntry]
    """The hooks that ran while the caller waited, in order."""
    approval_id: str | None = None
    """Present when a hook asked a person."""
    type: str
    """Its type."""
    timestamp: datetime
    """When it happened, as its sender said."""
    received_at: datetime
    """When Hookline received it."""
    session_key: str | None
    """Its session."""
    customer_id: str | None = None
    """Present if it belongs to a customer."""
    actor: Actor
    """Who raised it."""
    message_id: str | None = None
    """Present on the stages of a chat message: that message."""
    data: Any
    """The data as the hooks left it."""
    masked_by: list[Masking] | None = None
    """The rules that masked it once the chain had ended: `recordOnly`, after a block, or in what a later hook added."""


class ApprovalDetail(Model):
    id: str
    """Starts with `apr_`."""
    status: Literal["pending", "approved", "denied", "expired"] | str
    """Denied and expired both count as `block`."""
    event_id: str
    """The event that waits."""
    event_type: str
    """Its type."""
    session_key: str | None
    """Its session."""
    customer_id: str | None = None
    """Present if it belongs to a customer."""
    question: str | None
    """Why the hook asked."""
    reason: str | None
    """The reason given with the decision."""
    decided_by: Actor | None
    """Who decided. Null while pending, and once expired."""
    decided_at: datetime | None
    """When it was decided, or found expired."""
    expires_at: datetime
    """When it lapses, unless its caller stops waiting first."""
    created_at: datetime
    """When it was opened."""
    preview: ApprovalPreview | None = None
    """In a list: what waits. The largest events lack it, once a page's events pass 8 MiB together."""
    event: Event
    """The event. While it is pending, an approver gets it with no `recordOnly` mask."""


class EventAnswer(Model):
    id: str
    """Starts with `evt_`."""
    verdict: Literal["allow", "mute", "ask", "block"] | str
    """The strictest verdict of the blocking hooks."""
    reason: str | None
    """Why."""
    reply: Reply | None
    """The reply as the hooks left it."""
    context: list[str]
    """Text for the model, from all hooks."""
    metadata: dict[str, Any]
    """The metadata as the hooks left it."""
    hooks: list[TraceEntry]
    """The hooks that ran while the caller waited, in order."""
    approval_id: str | None = None
    """Present when a hook asked a person."""
    data: Any = None
    """Present when a hook changed it."""
    warnings: list[str] | None = None
    """Present when its customer will not get it: why."""


class FieldError(Model):
    path: str
    """Where in the request, such as `config.url`."""
    message: str
    """What is wrong there."""


class Problem(Model):
    type: str
    """Always `about:blank`; use `code`."""
    title: str
    """The name of the HTTP status."""
    status: int
    """The HTTP status."""
    code: Literal["invalid_json", "invalid_request", "tenant_required", "unauthorized", "forbidden", "not_found", "method_not_allowed", "request_timeout", "already_exists", "idempotency_conflict", "limit_reached", "wrong_state", "precondition_failed", "too_large", "unsupported_media_type", "rate_limited", "headers_too_large", "internal", "bad_gateway", "unavailable"] | str
    """Stable, for programs."""
    detail: str
    """What was wrong, and what to do."""
    errors: list[FieldError] | None = None
    """The fields at fault."""


class RefusedEvent(Model):
    error: Problem
    """Why this event was not stored."""


class BatchAnswer(Model):
    results: list[EventAnswer | RefusedEvent]
    """One for each event, in order."""


class Customer(Model):
    id: str
    """Your own id for it."""
    name: str | None
    """For people to read."""
    metadata: dict[str, Any] | None = None
    """Your own notes. A portal token does not get them."""
    events_per_second: int | None = None
    """Its rate limit. A portal token does not get it."""
    endpoint_count: int
    """How many endpoints it has."""
    health: Literal["disabled", "down", "failing", "healthy", "unused"] | str
    """That of its worst endpoint, leaving out any that a person has disabled. `disabled`: Hookline has disabled one."""
    last_success_at: datetime | None
    """When one of its endpoints last took a delivery."""
    created_at: datetime
    """When it was made."""
    updated_at: datetime
    """When its own fields were last changed."""


class EventType(Model):
    description: str
    """When the event is sent, in words for your customers."""
    schema_: dict[str, Any] | None = Field(alias="schema")
    """The JSON Schema of the event's `data`, up to 524288 bytes and 48 levels. A `$ref` must point inside it."""
    example: Any
    """An example of the event's `data`, up to 65536 bytes. It must fit the schema, and tests send it."""
    deprecated: bool
    """Tells customers to move away from it. It is still delivered."""
    enforce: bool
    """Refuses an event whose `data` does not fit the schema."""
    name: str
    """The `type` of its events."""
    created_at: datetime
    """When it was made."""
    updated_at: datetime
    """When it was last changed."""


class CustomerEvent(Model):
    id: str
    """Starts with `evt_`. It is also the `webhook-id` of each delivery."""
    type: str
    """A type of the catalog."""
    timestamp: datetime
    """When it happened."""
    session_key: str | None
    """Its session."""
    data: Any
    """The data as the hooks left it."""
    dry_run: bool | None = None
    """Present in a test."""


class Feed(Model):
    items: list[CustomerEvent]
    """Oldest first, each as an endpoint gets it."""
    next_cursor: str
    """Keep it, and pass it as `cursor` to go on. It does not expire."""
    caught_up: bool
    """False when more events were already waiting to be read."""


class FollowedEvents(Model):
    items: list[Event]
    """In the order in which they were accepted."""
    next_cursor: str
    """Pass it as `cursor` to go on. It does not expire."""
    caught_up: bool
    """False when more events were already waiting to be read."""


class Message(Model):
    id: str
    """Starts with `msg_`."""
    status: Literal["queued", "running", "waiting", "completed", "failed", "cancelled"] | str
    """`waiting`: for a person to approve. The last three are ends."""
    session_key: str
    """Its session."""
    customer_id: str | None = None
    """Present if it belongs to a customer."""
    run_id: str | None
    """The agent's run, if there is one."""
    approval_id: str | None
    """What it waits for. While it is `queued`, that is the approval of a message ahead of it."""
    created_at: datetime
    """When it was accepted."""
    finished_at: datetime | None
    """When it ended."""
    verdict: Literal["allow", "mute", "ask", "block"] | str | None
    """The strictest of its stages. Null until the first has passed."""
    reason: str | None
    """Why."""
    reply: Reply | None
    """What to say, once it has passed `message.send`."""
    context: list[str]
    """Text for a model, from the hooks."""
    metadata: dict[str, Any]
    """As the hooks left it."""
    error: str | None
    """Why it failed or was cancelled."""


class PortalLink(Model):
    url: str
    """Open it in a browser, or in an iframe on one of the origins that you have listed."""
    token: str
    """A bearer key for this customer's routes, the catalog and `/v1/me`. It is shown only this once."""
    expires_at: datetime
    """When both stop working."""


class ToolCall(Model):
    id: str
    """The model's id for the call."""
    name: str
    """The tool."""
    input: Any
    """The arguments as the hooks left them. Past 4,000 characters, a part of their text. Null if they were never used."""
    output: str
    """What the model was told, cut to 4,000 characters."""
    is_error: bool
    """The call failed, or was not run."""
    error: Literal["timeout", "rate_limit", "busy", "other", "not_found", "invalid_input", "refused", "blocked", "interrupted", "offline"] | str | None
    """In what way."""


class RunUsage(Model):
    input_tokens: int
    """All of the input, cached or not."""
    output_tokens: int
    """Thinking included."""
    cache_read_tokens: int
    """Of the input, what came from the provider's cache."""
    cache_write_tokens: int
    """Of the input, what went into that cache."""
    estimated: bool | None = None
    """The server did not count, so this is a guess."""


class PlanStepInput(Model):
    title: str
    """What to do."""
    description: str | None = None
    """How."""
    status: Literal["pending", "running", "done", "skipped", "failed"] | str | None = None
    """Where it stands. In an edit it is ignored."""


class RunPlan(Model):
    goal: str
    """What the plan is for."""
    steps: list[PlanStepInput]
    """In order."""


class RunAhead(Model):
    run_id: str
    """Cancelling it ends the wait."""
    approval_id: str | None
    """The approval that it waits for. Null: it waits for its plan to be confirmed."""


class Run(Model):
    id: str
    """Starts with `run_`."""
    status: Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"] | str
    """`waiting`: for an approval, or for its plan to be confirmed."""
    agent: str
    """Its agent's name, which follows a rename."""
    mode: Literal["agent", "ask", "plan"] | str
    """Its mode."""
    session_key: str
    """Its session."""
    customer_id: str | None = None
    """Present if it belongs to a customer."""
    owner_id: str
    """The key that started it, or else the channel or hook."""
    device_id: str | None
    """The device whose context and tools it gets."""
    event_id: str
    """The `message.generate` event that holds its input."""
    approval_id: str | None
    """The approval that it waits for."""
    created_at: datetime
    """When it was posted."""
    started_at: datetime | None
    """When a worker first took it."""
    finished_at: datetime | None
    """When it ended."""
    response: str | None
    """The answer as the hooks left it. Null until it has succeeded, and when a hook muted it."""
    error: str | None
    """Why it failed."""
    iterations: int
    """How often the model was asked what to do."""
    tool_calls: list[ToolCall]
    """In order."""
    usage: RunUsage
    """Over all its calls of the model."""
    plan: RunPlan | None
    """Its plan, with the progress of each step."""
    queued_behind: RunAhead | None = None
    """Only while it is queued behind a run of its session that waits for a person: that run."""


class OAuth2Config(Model):
    token_url: str
    """Where tokens are requested."""
    client_id: str
    """The id of the client at the token server."""
    client_secret: str
    """Its secret. It is never shown again."""
    scope: str | None = None
    """The scopes to ask for, with spaces between."""
    audience: str | None = None
    """The API that the token is for, if the server asks."""
    client_auth: Literal["basic", "body"] | str | None = None
    """How the id and secret are sent: as Basic auth, or in the body of the request. Default: `\"basic\"`."""


class TlsConfig(Model):
    cert: str | None = None
    """The client certificate, with any intermediates, as PEM."""
    key: str | None = None
    """Its private key, as PEM with no passphrase. It is never shown again."""
    ca: str | None = None
    """The authorities to trust for the receiver in place of the public ones, as PEM."""


class Health(Model):
    status: Literal["unused", "healthy", "failing", "down"] | str
    """`failing`: its last call failed. `down`: it keeps failing."""
    successes: int
    """Calls that succeeded."""
    failures: int
    """Calls that failed."""
    failing_since: datetime | None
    """Since when every call has failed."""
    last_success_at: datetime | None
    """The last success."""
    last_failure_at: datetime | None
    """The last failure."""
    last_error: str | None
    """Its cause."""
    filter_error: str | None
    """Why its filter last could not be judged."""
    filter_error_at: datetime | None
    """When that was."""


class SavedEndpoint(Model):
    url: str
    """Where each event is posted."""
    events: list[str]
    """Types of the catalog, or patterns such as `order.*`. `*` is every type in the catalog."""
    description: str | None
    """For people to read."""
    filter: str | None
    """CEL over `type`, `sessionKey` and `data`."""
    enabled: bool
    """A disabled endpoint is not called and gets no new deliveries."""
    paused: bool
    """A paused endpoint's deliveries wait."""
    ordered: bool
    """Deliver each session's events one at a time, in order."""
    rate_limit: float | None
    """The most attempts a second."""
    concurrency: int
    """The most attempts in flight."""
    timeout_ms: int
    """For one attempt."""
    retry_delays_ms: list[int]
    """The waits between attempts; each gets up to 10% more. By default nine, over three days."""
    signature: Literal["hmac", "ed25519"] | str
    """How requests are signed: with a shared secret, or with a key pair whose private half stays here."""
    oauth2: OAuth2Config | None
    """OAuth 2 client credentials, for a bearer token that is sent with each request."""
    tls: TlsConfig | None
    """A client certificate, a private authority, or both."""
    id: str
    """Starts with `ep_`."""
    headers: dict[str, str]
    """Its own headers, with their values hidden."""
    public_key: str | None
    """The `whpk_…` that verifies its signatures, if they are Ed25519."""
    disabled_reason: str | None
    """Why Hookline disabled it."""
    health: Health
    """How its attempts have gone, up to a few seconds ago."""
    created_at: datetime
    """When it was made."""
    updated_at: datetime
    """When it was last changed."""
    warnings: list[str]
    """Likely mistakes that did not stop it being saved."""
    secret: str | None = None
    """What the receiver verifies with, if the endpoint is new or its `signature` changed: the secret, which is shown only this once, or the public key."""


class Answer(TypedDict, total=False):
    verdict: Literal["allow", "mute", "ask", "block"] | None
    """What should happen to the event."""
    block: bool | None
    """True is the same as the verdict `block`."""
    reason: str | None
    """Why, for the caller."""
    data: Any
    """Replaces the event's data."""
    metadata: Mapping[str, Any] | None
    """Merged into the event's metadata."""
    reply: Reply | Mapping[str, Any] | None
    """Replaces the reply; null clears it."""
    context: str | Sequence[str] | None
    """Text for the model, or a list of texts."""
    expires_in_ms: int | None
    """With `ask`: when the approval lapses. Default: `86400000`."""


class BatchItem(TypedDict, total=False):
    type: Required[str]
    """A built-in type, or any other dotted name."""
    session_key: str | int | None
    """The conversation that it belongs to."""
    customer_id: str | int | None
    """The customer whom it belongs to. An unknown id makes the customer."""
    timestamp: datetime | str | None
    """When it happened. A time without a zone is UTC. Default: `\"now\"`."""
    data: Any
    """Stored and sent as the JSON text that came in."""
    metadata: Mapping[str, Any] | None
    """Facts about the event, such as `userId`."""
    reply: Reply | Mapping[str, Any] | None
    """A reply that hooks may change."""
    idempotency_key: str | int | None
    """Makes it safe to send the event again for 24 hours."""


class CreateEndpoint(TypedDict, total=False):
    events: Sequence[str] | None
    """Types of the catalog, or patterns such as `order.*`. `*` is every type in the catalog. Default: `[\"*\"]`."""
    description: str | None
    """For people to read."""
    filter: str | None
    """CEL over `type`, `sessionKey` and `data`."""
    enabled: bool | None
    """A disabled endpoint is not called and gets no new deliveries. Default: `true`."""
    paused: bool | None
    """A paused endpoint's deliveries wait. Default: `false`."""
    ordered: bool | None
    """Deliver each session's events one at a time, in order. Default: `false`."""
    rate_limit: float | None
    """The most attempts a second."""
    concurrency: int | None
    """The most attempts in flight. Default: `1000`."""
    timeout_ms: int | None
    """For one attempt. Default: `15000`."""
    retry_delays_ms: Sequence[int] | None
    """The waits between attempts; each gets up to 10% more. By default nine, over three days."""
    signature: Literal["hmac", "ed25519"] | None
    """How requests are signed: with a shared secret, or with a key pair whose private half stays here. Default: `\"hmac\"`."""
    oauth2: OAuth2Config | Mapping[str, Any] | None
    """OAuth 2 client credentials, for a bearer token that is sent with each request."""
    tls: TlsConfig | Mapping[str, Any] | None
    """A client certificate, a private authority, or both."""
    headers: Mapping[str, str] | None
    """Headers to send with each request. Their values are never shown again, and `[hidden]` keeps one."""
    secret: str | None
    """The signing secret, or for Ed25519 the private key. One is made if you give none."""


class CreatePortalLink(TypedDict, total=False):
    expires_in_ms: int | None
    """How long it works. Default: `3600000`."""
    read_only: bool | None
    """It can change, test and send nothing. Default: `false`."""


class CreateRun(TypedDict, total=False):
    session_key: str | int | None
    """Runs of one session take turns and see its history. Unset: a session named by the run's id."""
    customer_id: str | int | None
    """The customer whom it belongs to. An unknown id makes the customer."""
    mode: Literal["agent", "ask", "plan"] | None
    """`ask` only looks things up. `plan` waits for its plan to be confirmed. Default: `\"agent\"`."""
    context: str | Sequence[str] | None
    """Text for the model, or a list of texts."""
    metadata: Mapping[str, Any] | None
    """On every event of the run. `userId` says whose memory it has."""
    device_id: str | None
    """The device whose context and tools the run gets. The key needs `manage`, or must be that of the device."""


class PostEvent(TypedDict, total=False):
    session_key: str | int | None
    """The conversation that it belongs to."""
    customer_id: str | int | None
    """The customer whom it belongs to. An unknown id makes the customer."""
    timestamp: datetime | str | None
    """When it happened. A time without a zone is UTC. Default: `\"now\"`."""
    metadata: Mapping[str, Any] | None
    """Facts about the event, such as `userId`."""
    reply: Reply | Mapping[str, Any] | None
    """A reply that hooks may change."""


class PostMessage(TypedDict, total=False):
    session_key: str | int | None
    """Messages of one session are handled in order. Unset: `metadata.sessionId`."""
    customer_id: str | int | None
    """The customer whom it belongs to. An unknown id makes the customer."""
    metadata: Mapping[str, Any] | None
    """On every event of the message: `userId`, `groupId`, `sessionType`, `mentioned` and any others."""
    agent: str | None
    """The agent that answers if no hook or command does."""


class SaveCustomer(TypedDict, total=False):
    name: str | None
    """For people to read. Its portal shows it."""
    metadata: Mapping[str, Any] | None
    """Your own notes, of at most 16384 bytes. Its portal never shows them."""
    events_per_second: int | None
    """How many of its events, messages and runs each api process takes a second. Null: no limit of its own."""


class SaveEventType(TypedDict, total=False):
    description: str | None
    """When the event is sent, in words for your customers."""
    schema: Mapping[str, Any] | None
    """The JSON Schema of the event's `data`, up to 524288 bytes and 48 levels. A `$ref` must point inside it."""
    example: Any
    """An example of the event's `data`, up to 65536 bytes. It must fit the schema, and tests send it."""
    deprecated: bool | None
    """Tells customers to move away from it. It is still delivered. Default: `false`."""
    enforce: bool | None
    """Refuses an event whose `data` does not fit the schema. Default: `false`."""
