import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SHORT_LEASE, SHORT_LEASE_MS } from '../../support/clock.js';
import { type Gateway, onBothBackends, useGateway } from '../../support/gateway.js';
import { type Receiver, type Respond, startReceiver } from '../../support/receiver.js';
import { type HookInput, type Tenant, tenantAt } from '../../support/tenant.js';

const HOUR = 3_600_000;
const LONG_AGO = '2020-01-01T00:00:00Z';

async function setUp(gateway: Gateway, respond?: Respond, input: HookInput = {}) {
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver(respond)]);
  return { tenant, receiver, hook: await tenant.addHook({ url: receiver.url, ...input }) };
}

/** Waits until an event's one delivery looks like this. */
async function deliveryOf(tenant: Tenant, event: { id: string }, state: object) {
  await expect.poll(() => tenant.deliveries({ eventId: event.id })).toMatchObject([state]);
  return tenant.delivery((await tenant.deliveries({ eventId: event.id }))[0]!.id);
}

function allEnded(tenant: Tenant) {
  return expect.poll(() => tenant.deliveries({ status: 'pending', limit: 1 }), { timeout: 45_000 }).toEqual([]);
}

/** A response that waits until the test lets it go. */
function gate() {
  let open!: (status: number) => void;
  const opened = new Promise<number>((resolve) => (open = resolve));
  return { open, respond: () => opened };
}

const numbered = (count: number, event = {}) => Array.from({ length: count }, (_, n) => ({ ...event, data: { n } }));
const numbers = (events: any[]) => events.map(({ data }) => data.n);
const gaps = ({ requests }: Receiver) => requests.slice(1).map(({ at }, index) => at - requests[index]!.at);

function retries(gateway: Gateway) {
  test('a failure is retried on the schedule with the same webhook-id, then given up', async () => {
    const { tenant, receiver } = await setUp(gateway, () => ({ status: 500, body: 'oops' }), {
      retryDelaysMs: [100, 400],
    });
    const event = await tenant.send();
    const delivery = await deliveryOf(tenant, event, { status: 'failed', attemptCount: 3, nextAttemptAt: null });
    const attempt = { statusCode: 500, response: 'oops', error: expect.stringContaining('500') };
    expect(delivery.attempts).toMatchObject([attempt, attempt, attempt]);
    expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual([event.id, event.id, event.id]);
    expect(gaps(receiver)[0]).toBeGreaterThanOrEqual(100);
    expect(gaps(receiver)[1]).toBeGreaterThanOrEqual(400);
  });

  test('Retry-After puts the next attempt off', async () => {
    const busy = { status: 429, headers: { 'retry-after': '3600' } };
    const { tenant, receiver } = await setUp(gateway, () => busy, { retryDelaysMs: [0] });
    const { nextAttemptAt } = await deliveryOf(tenant, await tenant.send(), { status: 'pending', attemptCount: 1 });
    expect(Date.parse(nextAttemptAt!) - receiver.requests[0]!.at).toBeGreaterThanOrEqual(HOUR);
  });

  test('410 gives the delivery up and disables the hook, until its owner enables it', async () => {
    const { tenant, receiver, hook } = await setUp(gateway, () => 410);
    const { id } = await deliveryOf(tenant, await tenant.send(), { status: 'failed', attemptCount: 1 });
    expect(await tenant.hook(hook.id)).toMatchObject({
      enabled: false,
      disabledReason: expect.stringContaining('410'),
    });
    expect(await tenant.deliveries({ eventId: (await tenant.send()).id })).toEqual([]);
    expect((await tenant.request('POST', `/v1/deliveries/${id}/retry`)).body.detail).toContain('enable it first');
    receiver.respond = () => 200;
    expect(await tenant.changeHook(hook.id, { enabled: true })).toMatchObject({ disabledReason: null });
    await deliveryOf(tenant, await tenant.send(), { status: 'delivered' });
  });

  test.each([
    ['pending', 500, [HOUR, HOUR, HOUR]],
    ['failed', 500, []],
    ['delivered', 200, [HOUR]],
  ])('a %s delivery that is retried by hand twice gets two attempts', async (status, code, retryDelaysMs) => {
    const { tenant, receiver } = await setUp(gateway, () => code, { retryDelaysMs });
    const event = await tenant.send();
    const { id } = await deliveryOf(tenant, event, { status, attemptCount: 1 });
    const answers = await Promise.all([1, 2].map(() => tenant.request('POST', `/v1/deliveries/${id}/retry`)));
    expect(answers).toMatchObject([{ status: 200 }, { status: 200 }]);
    expect((await deliveryOf(tenant, event, { status, attemptCount: 3 })).attempts).toHaveLength(3);
    expect(receiver.requests).toHaveLength(3);
  });

  test('a delivery that succeeded at once keeps that attempt when it is sent again by hand', async () => {
    const { tenant, receiver } = await setUp(gateway, () => ({ body: `answer ${receiver.requests.length}` }));
    const event = await tenant.send();
    const { id } = await deliveryOf(tenant, event, { status: 'delivered', lastStatusCode: 200 });
    const [first] = (await tenant.delivery(id)).attempts;
    expect(first).toMatchObject({ statusCode: 200, response: 'answer 1', request: { bodyFrom: 'event' } });
    await tenant.request('POST', `/v1/deliveries/${id}/retry`);
    await deliveryOf(tenant, event, { status: 'delivered', attemptCount: 2 });
    expect((await tenant.delivery(id)).attempts).toMatchObject([first, { response: 'answer 2' }]);
  });

  test('the next attempt goes to the URL that the hook has by then', async () => {
    const held = gate();
    const { tenant, receiver, hook } = await setUp(gateway, held.respond, { retryDelaysMs: [0] });
    const moved = await startReceiver();
    const event = await tenant.send();
    await expect.poll(() => receiver.requests).toHaveLength(1);
    await tenant.changeHook(hook.id, { config: { url: moved.url } as never });
    held.open(500);
    await deliveryOf(tenant, event, { status: 'delivered', attemptCount: 2 });
    expect(moved.events()).toMatchObject([{ id: event.id }]);
  });
}

function control(gateway: Gateway) {
  test("cancelling a session's head lets the next one go, and an ended one cannot be cancelled", async () => {
    const { tenant } = await setUp(gateway, ({ data }) => (data.n === 0 ? 500 : 200), {
      ordered: true,
      retryDelaysMs: [HOUR],
    });
    const [first, second] = await tenant.sendBatch(numbered(2, { sessionKey: 'a' }));
    const head = await deliveryOf(tenant, first!, { attemptCount: 1 });
    const next = await deliveryOf(tenant, second!, { status: 'pending', nextAttemptAt: null });
    expect((await tenant.request('POST', `/v1/deliveries/${next.id}/retry`)).body.detail).toContain('waits behind');
    expect((await tenant.request('POST', `/v1/deliveries/${head.id}/cancel`)).body.status).toBe('cancelled');
    await deliveryOf(tenant, second!, { status: 'delivered' });
    expect((await tenant.request('POST', `/v1/deliveries/${next.id}/cancel`)).status).toBe(409);
  });

  test.each([
    [200, 'delivered'],
    [500, 'cancelled'],
  ])('cancelled during an attempt that ends in %i, a delivery is %s', async (code, status) => {
    const held = gate();
    const { tenant, receiver } = await setUp(gateway, held.respond, { retryDelaysMs: [0] });
    const event = await tenant.send();
    await expect.poll(() => receiver.requests).toHaveLength(1);
    await tenant.request('POST', `/v1/deliveries/${(await deliveryOf(tenant, event, {})).id}/cancel`);
    held.open(code);
    await deliveryOf(tenant, event, { status, attemptCount: 1, settledAt: expect.any(String) });
  });

  test('deleting a hook cancels what waits for it', async () => {
    const { tenant, receiver, hook } = await setUp(gateway, () => 500, { ordered: true, retryDelaysMs: [HOUR] });
    const [first] = await tenant.sendBatch(numbered(3, { sessionKey: 'a' }));
    const { id } = await deliveryOf(tenant, first!, { attemptCount: 1 });
    await tenant.request('DELETE', `/v1/hooks/${hook.id}`);
    expect(await tenant.deliveries({ hookId: hook.id, status: 'cancelled' })).toHaveLength(3);
    expect((await tenant.request('POST', `/v1/deliveries/${id}/retry`)).status).toBe(404);
    expect(receiver.requests).toHaveLength(1);
  });

  test('a bulk retry sends the failures since a time again, in order', async () => {
    const { tenant, receiver, hook } = await setUp(gateway, () => 500, { ordered: true, retryDelaysMs: [] });
    const older = await deliveryOf(tenant, await tenant.send({ data: { n: -1 } }), { status: 'failed' });
    const since = new Date(Date.parse(older.settledAt!) + 2).toISOString();
    await tenant.sendBatch(numbered(5, { sessionKey: 'a' }));
    await allEnded(tenant);
    receiver.respond = () => 200;
    const { body } = await tenant.request('POST', '/v1/deliveries/retry', { since, hookId: hook.id });
    expect(body).toEqual({ queued: 5, skipped: 0, nextCursor: null });
    await allEnded(tenant);
    expect(numbers(receiver.accepted())).toEqual([0, 1, 2, 3, 4]);
    expect(await tenant.deliveries({ status: 'failed' })).toMatchObject([{ id: older.id }]);
    expect((await tenant.request('POST', '/v1/deliveries/retry', { since, until: LONG_AGO })).status).toBe(400);
  });

  test('a replay gives a new hook the past events that fit it, in order', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const past = await tenant.sendBatch([...numbered(6, { sessionKey: 'a' }), { type: 'order.paid', data: { n: 2 } }]);
    const hook = await tenant.addHook({
      url: receiver.url,
      events: ['message.*'],
      filter: 'data.n % 2 == 0',
      ordered: true,
    });
    const replay = (body: object) => tenant.request('POST', `/v1/hooks/${hook.id}/replay`, body);
    expect((await replay({ since: LONG_AGO, sessionKey: 'b' })).body.queued).toBe(0);
    expect((await replay({ since: LONG_AGO, type: '*' })).body).toEqual({ queued: 3, skipped: 4, nextCursor: null });
    await allEnded(tenant);
    expect(receiver.events().map(({ id }) => id)).toEqual([0, 2, 4].map((n) => past[n]!.id));
    expect((await replay({ since: '2999-01-01T00:00:00Z' })).body.errors).toMatchObject([{ path: 'since' }]);
  });

  test.each([
    ['paused', { paused: true }, [0, 1, 2, 9]],
    ['disabled', { enabled: false }, [0, 1, 2]],
  ])('what a hook was owed waits while it is %s', async (_, change, expected) => {
    const held = gate();
    const { tenant, receiver, hook } = await setUp(gateway, held.respond, { ordered: true });
    const [first] = await tenant.sendBatch(numbered(3, { sessionKey: 'a' }));
    await expect.poll(() => receiver.requests).toHaveLength(1);
    await tenant.changeHook(hook.id, change);
    held.open(200);
    await deliveryOf(tenant, first!, { status: 'delivered' });
    await tenant.addHook({ url: (await startReceiver()).url });
    await tenant.send({ sessionKey: 'a', data: { n: 9 } });
    await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(2);
    expect(receiver.requests).toHaveLength(1);
    await tenant.changeHook(hook.id, { paused: false, enabled: true });
    await allEnded(tenant);
    expect(numbers(receiver.events())).toEqual(expected);
  });
}

function order(gateway: Gateway) {
  test('each session keeps its order under random failures and concurrent senders', async () => {
    const failures = fc.sample(fc.nat(2), { seed: 11, numRuns: 240 });
    const respond = ({ data }: any) => (failures[data.n]!-- > 0 ? 503 : 200);
    const { tenant, receiver } = await setUp(gateway, respond, { ordered: true, retryDelaysMs: [0, 10] });
    const sessions = ['qq:group/7', '12345', '张三', 'a', 'b', 'c'];
    const sender = async (_: unknown, from: number) => {
      for (let n = from * 20; n < from * 20 + 20; n += 2) {
        const sessionKey = sessions[(from + (n >> 2)) % sessions.length]!;
        await tenant.sendBatch([n, n + 1].map((each) => ({ sessionKey, data: { n: each } })));
      }
    };
    await Promise.all(Array.from({ length: 12 }, sender));
    await allEnded(tenant);
    expect(receiver.accepted()).toHaveLength(240);
    for (const key of sessions) {
      const { body } = await tenant.request('GET', `/v1/events?limit=1000&sessionKey=${encodeURIComponent(key)}`);
      const tried = numbers(receiver.events().filter(({ sessionKey }) => sessionKey === key));
      expect(tried.filter((n, index) => n !== tried[index - 1])).toEqual(numbers(body.items).toReversed());
    }
  });

  test("a failing session holds back neither another, nor another tenant's of the same name", async () => {
    const input = { name: 'same', ordered: true, concurrency: 1, retryDelaysMs: [HOUR] };
    const stuck = await setUp(gateway, ({ sessionKey }) => (sessionKey === 'a' ? 500 : 200), input);
    const other = await setUp(gateway, undefined, input);
    for (const { tenant } of [stuck, other])
      await tenant.sendBatch([...numbered(2, { sessionKey: 'a' }), ...numbered(2, { sessionKey: 'b' })]);
    await expect.poll(() => other.receiver.accepted()).toHaveLength(4);
    await expect.poll(() => stuck.receiver.accepted()).toMatchObject(numbered(2, { sessionKey: 'b' }));
    expect(stuck.receiver.requests).toHaveLength(3);
    await expect
      .poll(async () => (await other.tenant.hook(other.hook.id)).health)
      .toMatchObject({ successes: 4, failures: 0 });
  });

  test('with no fault, every hook gets every event exactly once', async () => {
    const { tenant, receiver } = await setUp(gateway);
    await tenant.addHook({ url: `${receiver.url}/ordered`, ordered: true });
    await Promise.all(Array.from({ length: 15 }, (_, n) => tenant.sendBatch(numbered(20, { sessionKey: `s${n}` }))));
    await allEnded(tenant);
    expect(receiver.requests).toHaveLength(600);
    expect(new Set(receiver.requests.map(({ path, event }) => path + event.id)).size).toBe(600);
  });

  test('an attempt that outlasts the lease is sent once', async () => {
    const slowly = () => new Promise<number>((resolve) => setTimeout(resolve, SHORT_LEASE_MS * 1.3, 200));
    const { tenant, receiver } = await setUp(gateway, slowly);
    await deliveryOf(tenant, await tenant.send(), { status: 'delivered', attemptCount: 1 });
    expect(receiver.requests).toHaveLength(1);
  });
}

function limits(gateway: Gateway) {
  /** Posts through every process that takes events. */
  async function flood(tenant: Tenant, count: number) {
    const urls = gateway.redis ? [gateway.url] : gateway.processes.map(({ url }) => url);
    await Promise.all(numbered(count).map((event, n) => tenantAt(urls[n % urls.length]!, tenant).send(event)));
    await allEnded(tenant);
  }

  test('concurrency holds over all workers', async () => {
    let [running, most] = [0, 0];
    const held = gate();
    const respond = async () => {
      most = Math.max(most, ++running);
      if (running === 3) held.open(200);
      await held.respond();
      await new Promise((resolve) => setTimeout(resolve, 20));
      running--;
      return 200;
    };
    const { tenant, receiver } = await setUp(gateway, respond, { concurrency: 3 });
    await flood(tenant, 40);
    expect([most, receiver.requests.length]).toEqual([3, 40]);
  });

  test('rateLimit holds over all workers', async () => {
    const { tenant, receiver } = await setUp(gateway, undefined, { rateLimit: 20 });
    const began = Date.now();
    await flood(tenant, 30);
    expect(receiver.requests).toHaveLength(30);
    // A tenth of a second's turns may be taken at once.
    for (const [n, { at }] of receiver.requests.entries()) expect(at - began).toBeGreaterThanOrEqual(n * 50 - 100);
  });
}

function health(gateway: Gateway) {
  test('a hook that keeps failing is only probed, and recovers by itself', async () => {
    const { tenant, receiver, hook } = await setUp(gateway, () => 500, { retryDelaysMs: Array(50).fill(500) });
    const status = async () => (await tenant.hook(hook.id)).health.status;
    await tenant.sendBatch(numbered(260));
    await expect.poll(status, { interval: 100 }).toBe('down');
    // Hammered, 260 deliveries would leave no such gaps.
    await expect
      .poll(() =>
        gaps(receiver)
          .slice(-2)
          .filter((gap) => gap > 600),
      )
      .toHaveLength(2);
    receiver.respond = () => 200;
    await allEnded(tenant);
    expect(receiver.accepted()).toHaveLength(260);
    await expect.poll(status).toBe('healthy');
  });

  test('sessions that fail until the hook is down do not take every probe from a good one', async () => {
    const { tenant, receiver, hook } = await setUp(gateway, () => 500, {
      ordered: true,
      retryDelaysMs: Array(100).fill(100),
    });
    await tenant.sendBatch(Array.from({ length: 30 }, (_, n) => ({ sessionKey: `bad-${n}` })));
    await expect.poll(async () => (await tenant.hook(hook.id)).health.status, { interval: 100 }).toBe('down');
    await expect.poll(() => gaps(receiver).at(-1)).toBeGreaterThan(600);
    // Sent during a probe, so that the failed probe comes due after it.
    let sending: Promise<unknown> | undefined;
    receiver.respond = async ({ sessionKey }) => {
      await (sending ??= tenant.send({ sessionKey: 'good' }));
      return sessionKey === 'good' ? 200 : 500;
    };
    await expect.poll(() => receiver.accepted()).toMatchObject([{ sessionKey: 'good' }]);
    await tenant.request('DELETE', `/v1/hooks/${hook.id}`);
  });

  test('an endpoint that hangs holds up no other hook or tenant', async () => {
    const { tenant, receiver: hanging } = await setUp(gateway, () => 'raw', { concurrency: 1000, timeoutMs: 600_000 });
    await tenant.sendBatch(numbered(500));
    await expect.poll(() => hanging.requests.length).toBeGreaterThanOrEqual(50);
    const sibling = await startReceiver();
    await tenant.addHook({ url: sibling.url });
    const other = await setUp(gateway);
    await Promise.all([tenant.sendBatch(numbered(20)), other.tenant.sendBatch(numbered(20))]);
    await expect.poll(() => [sibling.requests.length, other.receiver.requests.length]).toEqual([20, 20]);
    expect(await tenant.deliveries({ status: 'failed' })).toEqual([]);
    await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } });
  });
}

onBothBackends(
  (gateway) => {
    for (const suite of [retries, control, order, limits, health]) describe(suite.name, () => suite(gateway));
  },
  { ...SHORT_LEASE, HOOKLINE_WORKER_SLOTS: '300' },
);

describe('in two all-in-one processes', () => {
  const env = { HOOKLINE_DISABLE_AFTER_MS: '500', HOOKLINE_MAINTENANCE_MS: '200' };
  const gateway = useGateway({ services: ['', ''], env });
  limits(gateway);

  test('a hook that has failed for too long is disabled with one notice, and its deliveries wait', async () => {
    const { tenant, receiver, hook } = await setUp(gateway, () => 500, { retryDelaysMs: Array(100).fill(300) });
    const watcher = await startReceiver();
    await tenant.addHook({ url: watcher.url, events: ['hookline.hook.disabled'] });
    const event = await tenant.send();
    const reason = expect.stringContaining('every attempt has failed since');
    await expect.poll(() => watcher.events()).toMatchObject([{ data: { hookId: hook.id, reason } }]);
    expect(await tenant.hook(hook.id)).toMatchObject({ enabled: false, disabledReason: reason });
    receiver.respond = () => 200;
    await tenant.changeHook(hook.id, { enabled: true });
    await deliveryOf(tenant, event, { status: 'delivered' });
    expect(watcher.requests).toHaveLength(1);
  });
});
