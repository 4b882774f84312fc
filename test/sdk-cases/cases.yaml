# What both SDKs must do. test/e2e/clients/sdk-cases.test.ts and libs/sdk-python/tests/test_cases.py run every case,
# each in a new tenant of a real gateway, which stage.ts sets up from `given`. `call` is what the SDK is asked to do.
# `expect` names some of the SDK's `result` or `error`, the inputs that a tool `ranWith`, and what the stage saw.

events:
  - name: a block is an answer
    given:
      hooks: [{ events: [order.*], config: { verdict: block, reason: closed, context: Try tomorrow. } }]
    call: { send: { type: order.paid } }
    expect: { result: { verdict: block, reason: closed, context: [Try tomorrow.] } }
  - name: large integers and any text arrive and come back exactly
    given:
      hooks: [{ events: [order.*], config: { redact: [{ preset: email }] } }]
    call:
      send:
        type: order.paid
        idempotencyKey: 订单-1
        data: { id: 9007199254740993, debt: -123456789012345678901234567890, note: "a@example.com 谢谢\u2028🙂 NaN" }
    expect:
      result:
        {
          data:
            &exact { id: 9007199254740993, debt: -123456789012345678901234567890, note: "[redacted] 谢谢\u2028🙂 NaN" },
        }
      stored: [{ data: *exact }]
  - name: an event keeps its session, customer and metadata
    call: { send: { type: order.paid, sessionKey: 9007199254740993, customerId: acme, metadata: { user_id: 7 } } }
    expect: { stored: [{ sessionKey: '9007199254740993', customerId: acme, metadata: { user_id: 7 } }] }
  - name: a bad event of a batch fails alone
    call: { sendBatch: [{ type: a.b, data: 1 }, { type: no dots }, { type: a.b, data: 3 }] }
    expect:
      result: [{ verdict: allow }, { error: { code: invalid_request } }, { verdict: allow }]
      stored: [{ data: 1 }, { data: 3 }]
  - name: a refusal is an error that names the field, and is not tried again
    call: { send: { type: no dots } }
    expect: { error: { code: invalid_request, status: 400, problem: { errors: [{ path: type }] } }, requests: 1 }
  - name: a value in a path cannot lead to another route
    call: { request: { method: GET, route: '/v1/hooks/{id}', path: { id: ../keys } } }
    expect: { error: { code: not_found } }
  - name: fields and values that a newer server adds are kept
    given:
      faults:
        - status: 200
          body: { id: e, verdict: defer, reason: null, reply: null, context: [], metadata: {}, hooks: [], riskScore: 3 }
    call: { send: { type: a.b } }
    expect: { result: { verdict: defer, riskScore: 3 } }

retries:
  - name: an event whose answers are lost is stored once
    given: { faults: [lose, lose] }
    call: { send: { type: a.b, data: 1 } }
    expect: { result: { verdict: allow }, requests: 3, idempotencyKeys: 1, stored: [{ data: 1 }] }
  - name: a batch whose answer is lost is stored once
    given: { faults: [lose] }
    call: { sendBatch: [{ type: a.b, data: 1 }, { type: a.b, data: 2 }] }
    expect: { requests: 2, stored: [{ data: 1 }, { data: 2 }] }
  - name: 408, 429 and 5xx are tried again
    given: { faults: [{ status: 408 }, { status: 429 }, { status: 502 }] }
    call: { send: { type: a.b } }
    expect: { result: { verdict: allow }, requests: 4 }
  - name: the tries are counted, and the error has the key
    given: { outage: { status: 503 } }
    client: { maxRetries: 2 }
    call: { send: { type: a.b, idempotencyKey: mine } }
    expect: { error: { code: unexpected_response, status: 503, idempotencyKey: mine }, requests: 3 }
  - name: Retry-After is waited for
    given: { faults: [{ status: 429, headers: { retry-after: '0.3' } }] }
    call: { send: { type: a.b } }
    expect: { result: { verdict: allow }, requests: 2, obeyedRetryAfter: true }
  - name: a Retry-After of over a minute fails at once
    given: { faults: [{ status: 503, headers: { retry-after: '3600' } }] }
    call: { send: { type: a.b } }
    expect: { error: { retryAfterMs: 3600000 }, requests: 1 }
  - name: Retry-After may be a date
    given: { faults: [{ status: 503, headers: { retry-after: 'Fri, 01 Jan 2100 00:00:00 GMT' } }] }
    call: { send: { type: a.b } }
    expect: { error: { status: 503 }, requests: 1 }
  - name: a server that does not answer is a timeout
    given: { outage: hang }
    client: { timeoutMs: 30, maxRetries: 1 }
    call: { send: { type: a.b } }
    expect: { error: { code: timeout } }
  - name: a POST with no key is not repeated after a lost answer
    given: { faults: [lose] }
    call: { request: { method: POST, route: /v1/keys, body: { name: new, scopes: [read] } } }
    expect: { error: { code: connection_failed }, requests: 1 }
  - name: a POST with no key is repeated after a 429
    given: { faults: [{ status: 429 }] }
    call: { request: { method: POST, route: /v1/keys, body: { name: new, scopes: [read] } } }
    expect: { result: { name: new }, requests: 2 }
  - name: a dry run is not repeated, and stores nothing
    given: { faults: [lose] }
    call: { send: { type: a.b }, dryRun: true }
    expect: { error: { code: connection_failed }, requests: 1, stored: [] }
  - name: a redirect is not followed
    given: { faults: [{ status: 307, headers: { location: /v1/events } }] }
    call: { send: { type: a.b } }
    expect: { error: { code: unexpected_response, location: /v1/events }, requests: 1 }

guards:
  - name: an allowed tool runs once, between its two events
    call:
      {
        guard:
          { name: mcp__bank__pay, input: { id: 9007199254740993 }, returns: paid, sessionKey: s, customerId: acme },
      }
    expect:
      result: paid
      ranWith: [{ id: 9007199254740993 }]
      stored:
        - type: tool.pre_execute
          sessionKey: s
          customerId: acme
          data: { toolName: mcp__bank__pay, tool: { name: pay }, toolInput: { id: 9007199254740993 } }
        - { type: tool.post_execute, sessionKey: s, data: { toolOutput: paid, isError: false } }
  - name: a muted tool runs, and the context is passed on
    given: { hooks: [{ config: { verdict: mute, context: Be brief. } }] }
    call: &pay { guard: { input: { to: Ada }, returns: paid } }
    expect: { result: paid, context: [Be brief.] }
  - name: a blocked tool is not run
    given: { hooks: [{ config: { verdict: block, reason: too much } }] }
    call: *pay
    expect:
      { error: { code: blocked, ran: false, message: 'pay was not run: a hook blocked it (too much)' }, ranWith: [] }
  - name: a blocked result is withheld
    given: { hooks: [{ events: [tool.post_execute], config: { verdict: block } }] }
    call: *pay
    expect: { error: { code: blocked, ran: true }, ranWith: [{ to: Ada }] }
  - name: the tool gets the rewritten input, and the caller the redacted output
    given: &redacting { hooks: [{ events: [tool.*], config: { redact: [{ preset: email }] } }] }
    call: { guard: { input: { to: [a@example.com], id: 9007199254740993 }, returns: { from: b@example.com, n: 1 } } }
    expect: { ranWith: [{ to: ['[redacted]'], id: 9007199254740993 }], result: { from: '[redacted]', n: 1 } }
  - name: a tool's error is reported and redacted
    given: *redacting
    call: { guard: { input: {}, throws: no account for a@example.com } }
    expect:
      error: { message: 'no account for [redacted]' }
      stored: [{ type: tool.pre_execute }, { data: { isError: true, toolOutput: 'no account for [redacted]' } }]
  - name: a hook can turn an error into a result
    given:
      {
        hooks:
          [{ events: [tool.post_execute], config: { data: { toolName: pay, toolOutput: later, isError: false } } }],
      }
    call: { guard: { input: {}, throws: down } }
    expect: { result: later }
  - name: a hook can turn a result into an error
    given:
      { hooks: [{ events: [tool.post_execute], config: { data: { toolName: pay, toolOutput: bad, isError: true } } }] }
    call: *pay
    expect: { error: { message: bad } }
  - name: a tool is not run while Hookline is away
    given: { outage: { status: 503 } }
    call: *pay
    expect: { error: { code: unjudged, ran: false }, ranWith: [] }
  - name: a result is withheld if Hookline goes away meanwhile
    given: { faults: [pass], outage: lose }
    call: *pay
    expect: { error: { code: unjudged, ran: true }, ranWith: [{ to: Ada }] }
  - name: a guard can be told to fail open
    given: { outage: { status: 503 } }
    call: &failingOpen { guard: { input: { to: Ada }, returns: paid, onUnavailable: allow } }
    expect: { result: paid }
  - name: a guard that fails open still stops at a wrong key
    client: { apiKey: wrong }
    call: *failingOpen
    expect: { error: { code: unjudged }, ranWith: [] }
  - name: a guard that fails open still stops at a 200 from another server
    given: { outage: { status: 200, body: { ok: true } } }
    call: *failingOpen
    expect: { error: { code: unjudged }, ranWith: [] }
  - name: a verdict that the SDK does not know stops the tool
    given:
      outage:
        {
          status: 200,
          body: { id: e, verdict: defer, reason: null, reply: null, context: [], metadata: {}, hooks: [] },
        }
    call: *failingOpen
    expect: { error: { code: unjudged }, ranWith: [] }

approvals:
  - name: an approved tool runs
    given: { hooks: &asking [{ config: { verdict: ask, reason: 'Pay Ada?' } }], person: approves }
    call: *pay
    expect: { result: paid, questions: ['Pay Ada?'], approvals: [approved] }
  - name: a key that can only post events is enough to wait
    given: { hooks: *asking, person: approves, scopes: [events] }
    call: *pay
    expect: { result: paid }
  - name: a denied tool is not run
    given: { hooks: *asking, person: denies }
    call: *pay
    expect: { error: { code: denied, ran: false, reason: decided in a test }, ranWith: [] }
  - name: an approval expires when its guard stops waiting
    given: { hooks: *asking }
    call: { guard: { input: {}, approvalTimeoutMs: 100 } }
    expect: { error: { code: expired }, ranWith: [], approvals: [expired] }
  - name: a wait goes on through an outage
    given: { hooks: *asking, faults: [pass, { status: 502 }, { status: 503 }], person: approves }
    client: { maxRetries: 0 }
    call: *pay
    expect: { result: paid, approvals: [approved] }
  - name: a call that was asked about never fails open
    given: { hooks: *asking, faults: [pass], outage: { status: 503 } }
    client: { reconnectMs: 50 }
    call: *failingOpen
    expect: { error: { code: unjudged }, ranWith: [] }
  - name: a wait returns the decision
    given: { hooks: *asking, person: denies }
    call: { waitForApproval: {} }
    expect: { result: { status: denied, question: 'Pay Ada?', event: { type: tool.pre_execute } } }
  - name: a wait that times out leaves the approval open
    given: { hooks: *asking }
    call: { waitForApproval: { timeoutMs: 100 } }
    expect: { error: { code: wait_timeout }, approvals: [pending] }
  - name: a wait with a lease does not
    given: { hooks: *asking }
    call: { waitForApproval: { timeoutMs: 100, lease: true } }
    expect: { error: { code: wait_timeout }, approvals: [expired] }

runs:
  - name: a run is followed to its end
    given: { modelSays: &speech "Your order is on its way.\u2028谢谢\n\ndata: 🙂" }
    call: { streamRun: {} }
    expect:
      {
        result:
          &followed {
            text: *speech,
            toolOutputs: [shipped],
            first: 1,
            hasGaps: false,
            last: { type: done, status: succeeded },
          },
      }
  - name: a stream that is cut in the middle of an event is resumed
    given:
      { modelSays: *speech, faults: [pass, { cutAfter: 130 }, { status: 502 }, { cutAfter: 45 }, { cutAfter: 200 }] }
    call: { streamRun: {} }
    expect: { result: *followed, requests: 6 }
  - name: a stream that ends early is resumed
    given: { modelSays: *speech, faults: [pass, { cutAfter: 130, cleanly: true }] }
    call: { streamRun: {} }
    expect: { result: *followed, requests: 3 }
  - name: a stream can start after a number
    given: { modelSays: *speech }
    call: { streamRun: { after: 1 } }
    expect: { result: { first: 2, hasGaps: false, last: { type: done } } }
  - name: a stream gives up when the outage lasts
    given: { modelSays: *speech, faults: [pass], outage: { status: 503 } }
    client: { reconnectMs: 50 }
    call: { streamRun: {} }
    expect: { error: { status: 503 } }
  - name: a run whose answer was lost is started once
    given: { modelSays: *speech, faults: [lose] }
    call: { waitForRun: {} }
    expect: { result: { status: succeeded, response: *speech }, modelCalls: 2 }

# The gateway signs each request. `with` names the receiver's keys: the hook's `first`, the one that it was `rotated`
# to, or `another` hook's.
signatures:
  - name: an HMAC is accepted
    given: { webhook: { signature: hmac } }
    call: { verify: { with: [first] } }
    expect: { result: verified }
  - name: an Ed25519 signature is accepted
    given: { webhook: { signature: ed25519 } }
    call: { verify: { with: [first] } }
    expect: { result: verified }
  - name: an Ed25519 signature is accepted for its own hook
    given: { webhook: { signature: ed25519 } }
    call: { verify: { with: [first], endpoint: own } }
    expect: { result: verified }
  - name: an Ed25519 signature is refused for another hook
    given: { webhook: { signature: ed25519 } }
    call: { verify: { with: [first], endpoint: another } }
    expect: &noMatch
      error: { message: "no signature matches; check that the secret is this hook's, and the body unchanged" }
  - name: the old secret works during a rotation
    given: { webhook: { signature: hmac, overlapMs: 60000 } }
    call: { verify: { with: [first] } }
    expect: { result: verified }
  - name: the new public key works during a rotation
    given: { webhook: { signature: ed25519, overlapMs: 60000 } }
    call: { verify: { with: [rotated], endpoint: own } }
    expect: { result: verified }
  - name: the old secret is refused after a rotation
    given: { webhook: { signature: hmac, overlapMs: 0 } }
    call: { verify: { with: [first] } }
    expect: *noMatch
  - name: any secret of a list may match
    given: { webhook: { signature: hmac, overlapMs: 0 } }
    call: { verify: { with: [another, first, rotated] } }
    expect: { result: verified }
  - name: another hook's public key is refused
    given: { webhook: { signature: ed25519 } }
    call: { verify: { with: [another] } }
    expect: *noMatch
  - name: a changed body is refused under HMAC
    given: { webhook: { signature: hmac, append: ' ' } }
    call: { verify: { with: [first] } }
    expect: *noMatch
  - name: a changed body is refused under Ed25519
    given: { webhook: { signature: ed25519, append: ' ' } }
    call: { verify: { with: [first] } }
    expect: *noMatch
  - name: a changed id is refused
    given: { webhook: { signature: hmac, headers: { webhook-id: other } } }
    call: { verify: { with: [first] } }
    expect: *noMatch
  - name: a signature that is not base64 is refused
    given: { webhook: { signature: hmac, headers: { webhook-signature: 'v1,é v1 ,' } } }
    call: { verify: { with: [first] } }
    expect: *noMatch
  - name: an old timestamp is refused
    given: { webhook: { signature: hmac, headers: { webhook-timestamp: '1700000000' } } }
    call: { verify: { with: [first] } }
    expect: &stale { error: { message: webhook-timestamp is over 300 s from now; check both clocks } }
  - name: a timestamp in the future is refused
    given: { webhook: { signature: hmac, headers: { webhook-timestamp: '99999999999' } } }
    call: { verify: { with: [first] } }
    expect: *stale
  - name: a request with no signature is refused
    given: { webhook: { signature: hmac, headers: { webhook-signature: '' } } }
    call: { verify: { with: [first] } }
    expect: { error: { message: the header webhook-signature is missing } }
