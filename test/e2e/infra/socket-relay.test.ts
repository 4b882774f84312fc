import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SHORT_LEASE_MS } from '../../support/clock.js';
import { createDatabase, query, type TestDatabase } from '../../support/postgres.js';
import { startProcess } from '../../support/processes.js';
import { tablesHolding } from '../../support/tables.js';
import { dial, refusalOf } from '../../support/web-sockets.js';

const PROGRAM = fileURLToPath(new URL('../../support/socket-holder.mjs', import.meta.url));
const NEVER = 600_000;

let database: TestDatabase;
let first: Holder;
let second: Holder;
let names = 0;

type Holder = Awaited<ReturnType<typeof startHolder>>;

async function startHolder(leaseMs: number, graceMs = NEVER) {
  const env = {
    DATABASE_URL: database.url,
    HOOKLINE_ADMIN_KEY: 'a'.repeat(32),
    HOOKLINE_SECRET_KEY: 's'.repeat(32),
    HOOKLINE_LEASE_MS: String(leaseMs),
    HOOKLINE_STOP_GRACE_MS: String(graceMs),
    PORT: '0',
  };
  const child = startProcess(process.execPath, [PROGRAM], { env });
  const url = (await child.printed(/listening on (\S+)\n/))[1]!;
  const { socket } = await dial(`${url}/control`);
  let last = 0;
  socket.setMaxListeners(0);
  socket.on('message', (data: Buffer) => {
    const { id, value } = JSON.parse(data.toString());
    socket.emit(`answer ${id}`, value);
  });
  function ask(method: string, ...args: unknown[]) {
    const id = ++last;
    socket.send(JSON.stringify({ id, method, args }));
    const result = once(socket, `answer ${id}`).then(([value]) => value);
    return Object.assign(result, { cancel: () => socket.send(JSON.stringify({ abort: id })) });
  }
  const call = (name: string, payload: string, timeoutMs = NEVER) => ask('call', 'ten_a', name, payload, { timeoutMs });
  return { ...child, url, ask, call };
}

/** A peer that answers with what `reply` returns, or stays silent. */
async function connect(
  holder: Holder,
  reply?: (payload: string) => object,
  name = `peer_${++names}`,
  tenant = 'ten_a',
) {
  const peer = await dial(`${holder.url}/peers/${tenant}/${name}`);
  peer.socket.on('message', (data: Buffer) => {
    const { id, payload } = JSON.parse(data.toString());
    if (id && reply) peer.socket.send(JSON.stringify({ id, ...reply(payload) }));
  });
  await expect.poll(() => peer.messages).toContain('{"ready":true}');
  const field = <Value>(key: string): Value[] => peer.messages.flatMap((text) => JSON.parse(text)[key] ?? []);
  return { ...peer, name, payloads: () => field<string>('payload'), cancelled: () => field<number>('cancel') };
}

const echo = (payload: string) => ({ answer: payload });
const callRows = () => query(database.url, 'SELECT state FROM hookline.socket_calls');

beforeAll(async () => {
  database = await createDatabase();
  await query(database.url, `INSERT INTO hookline.tenants (id, name) VALUES ('ten_a', 'a'), ('ten_b', 'b')`);
  [first, second] = await Promise.all([startHolder(15_000), startHolder(SHORT_LEASE_MS)]);
});

afterAll(async () => {
  await Promise.all([first.kill(), second.kill()]);
  await database.drop();
});

describe.each([
  ['its own process', () => first],
  ['another process', () => second],
])('a call from %s', (_, caller) => {
  test('reaches the peer once and gets its own answer, among many', async () => {
    const peer = await connect(first, echo);
    const payloads = Array.from({ length: 100 }, (_, index) => `${index} 张三 \0 9007199254740993`);
    expect(await Promise.all(payloads.map((payload) => caller().call(peer.name, payload)))).toEqual(payloads);
    expect(peer.payloads().sort()).toEqual(payloads.sort());
    expect(await callRows()).toEqual([]);
  });

  test('ends as dropped when the peer goes midway, and is not sent to it again', async () => {
    const peer = await connect(first);
    const call = caller().call(peer.name, 'click');
    await expect.poll(peer.payloads).toEqual(['click']);
    peer.socket.terminate();
    expect(await call).toMatchObject({ reason: 'dropped', mayHaveActed: true });
    expect(await caller().call(peer.name, 'type')).toMatchObject({ reason: 'offline', mayHaveActed: false });
    const again = await connect(first, echo, peer.name);
    expect(await caller().call(peer.name, 'scroll')).toBe('scroll');
    expect(again.payloads()).toEqual(['scroll']);
  });

  test('can be cancelled or time out, and the holder hears of both', async () => {
    const peer = await connect(first);
    const call = caller().call(peer.name, 'a private command');
    await expect.poll(peer.payloads).toHaveLength(1);
    expect(await tablesHolding(database.url, 'a private command')).toEqual([]);
    call.cancel();
    expect(await call).toMatchObject({ reason: 'cancelled', mayHaveActed: true });
    await expect.poll(peer.cancelled).toEqual([1]);
    const late = await caller().call(peer.name, 'slow', 300);
    expect(late).toMatchObject({ reason: 'timed_out' });
    await expect.poll(() => peer.cancelled().length).toBe(late.mayHaveActed ? 2 : 1);
    expect(await callRows()).toEqual([]);
  });

  test("carries the handler's error", async () => {
    const peer = await connect(first, () => ({ error: 'no such window' }));
    const failure = await caller().call(peer.name, 'focus');
    expect(failure).toEqual({ reason: 'failed', mayHaveActed: true, message: 'no such window' });
  });

  test("does not reach another tenant's socket of that name", async () => {
    const peer = await connect(first, echo, undefined, 'ten_b');
    expect(await caller().call(peer.name, 'hello')).toMatchObject({ reason: 'offline', mayHaveActed: false });
    await caller().ask('close', 'ten_a', peer.name, 'revoked');
    expect(await caller().ask('isHeld', 'ten_a', peer.name)).toBe(false);
    expect(await caller().ask('isHeld', 'ten_b', peer.name)).toBe(true);
  });
});

test('a screenshot of 8 MiB comes back whole, and what is past the limit is refused', async () => {
  const screenshot = randomBytes(8 * 1024 * 1024).toString('base64');
  const huge = 'x'.repeat(16 * 1024 * 1024 + 1);
  const peer = await connect(first, (payload) => ({ answer: payload === 'shot' ? screenshot : huge }));
  expect((await second.call(peer.name, 'shot')) === screenshot).toBe(true);
  expect(await second.call(peer.name, 'film')).toMatchObject({ reason: 'too_large', mayHaveActed: true });
  expect(await second.call(peer.name, huge)).toMatchObject({ reason: 'too_large', mayHaveActed: false });
});

test('a newer socket replaces the older, in the same process or another', async () => {
  const oldest = await connect(first, echo);
  const older = await connect(first, echo, oldest.name);
  expect(await oldest.closed).toEqual({ code: 4000, reason: 'a newer connection has taken its place' });
  await connect(second, () => ({ answer: 'newest' }), oldest.name);
  expect((await older.closed).code).toBe(4000);
  expect(await first.call(oldest.name, 'who')).toBe('newest');
});

test('of sockets that race for a name, one is left and gets the calls', async () => {
  const rivals = await Promise.all([first, second, first, second].map(({ url }) => dial(`${url}/peers/ten_a/raced`)));
  const open = () => rivals.filter(({ socket }) => socket.readyState === socket.OPEN);
  await expect.poll(() => open().length).toBe(1);
  const call = first.call('raced', 'who');
  await expect.poll(() => open()[0]?.messages).toContain('{"id":1,"payload":"who"}');
  open()[0]!.socket.send('{"id":1,"answer":"me"}');
  expect(await call).toBe('me');
});

test('any process lists sockets and closes one', async () => {
  const [kept, revoked] = await Promise.all([connect(second, echo, 'dev_1'), connect(first, echo, 'dev_2')]);
  const listed = async () => (await second.ask('list', 'ten_a', 'dev_')).map(({ name }: { name: string }) => name);
  expect(await listed()).toEqual(['dev_1', 'dev_2']);
  await second.ask('close', 'ten_a', 'dev_2', 'its key was revoked');
  expect(await listed()).toEqual(['dev_1']);
  expect(await revoked.closed).toEqual({ code: 1008, reason: 'its key was revoked' });
  kept.socket.close();
  await expect.poll(listed).toEqual([]);
});

test("a deleted tenant's sockets are closed", async () => {
  await query(database.url, `INSERT INTO hookline.tenants (id, name) VALUES ('ten_c', 'c')`);
  const peer = await connect(second, echo, undefined, 'ten_c');
  await query(database.url, `DELETE FROM hookline.tenants WHERE id = 'ten_c'`);
  expect((await peer.closed).reason).toBe('this connection is no longer known');
});

test('calls go on when the listening connections are cut', async () => {
  const peer = await connect(first, echo);
  const listeners = `FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN "hookline_relay%'`;
  expect(await query(database.url, `SELECT pg_terminate_backend(pid, 5000) ${listeners}`)).toHaveLength(2);
  expect(await second.call(peer.name, 'still there')).toBe('still there');
  await expect.poll(() => query(database.url, `SELECT pid ${listeners}`)).toHaveLength(2);
});

test('when a holder is killed, its calls end and say whether they were sent', async () => {
  const doomed = await startHolder(3000);
  onTestFinished(() => void doomed.kill());
  const peer = await connect(doomed);
  const sent = first.call(peer.name, 'sent');
  await expect.poll(peer.payloads).toEqual(['sent']);
  await doomed.kill();
  const unsent = first.call(peer.name, 'unsent');
  expect(await sent).toMatchObject({ reason: 'dropped', mayHaveActed: true });
  expect(await unsent).toMatchObject({ reason: 'offline', mayHaveActed: false });
  expect(await first.ask('isHeld', 'ten_a', peer.name)).toBe(false);
  expect(await first.call(peer.name, 'later')).toMatchObject({ reason: 'offline', mayHaveActed: false });
  expect(await callRows()).toEqual([]);
});

test('the gateway refuses a handshake as it does a request', async () => {
  expect(await refusalOf(`${first.url}/refusing`)).toMatchObject({ status: 401, body: { code: 'unauthorized' } });
});

test('a process that stops drops a call that outlasts its grace', async () => {
  const hasty = await startHolder(15_000, 200);
  onTestFinished(async () => void (await hasty.kill()));
  const peer = await connect(hasty);
  const call = second.call(peer.name, 'endless');
  await expect.poll(peer.payloads).toEqual(['endless']);
  expect(await hasty.stop()).toEqual({ code: 0, signal: null });
  expect(await call).toMatchObject({ reason: 'dropped', mayHaveActed: true });
});

test('a process that stops finishes the calls under way, sends no more, waits for no idle peer, and frees the names', async () => {
  const [busy, idle, deaf] = await Promise.all([connect(first), connect(first), connect(first)]);
  const call = second.call(busy.name, 'long');
  await expect.poll(busy.payloads).toEqual(['long']);
  deaf.socket.pause();
  onTestFinished(() => deaf.socket.terminate());
  const stopped = first.stop();
  expect((await idle.closed).code).toBe(1012);

  const late = second.call(busy.name, 'late');
  await expect.poll(callRows).toEqual([{ state: 'sent' }, { state: 'sent' }]);
  busy.socket.send(JSON.stringify({ id: 1, answer: 'done' }));
  expect(await call).toBe('done');
  expect(await late).toMatchObject({ reason: 'offline', mayHaveActed: false });
  expect([(await busy.closed).code, busy.payloads()]).toEqual([1012, ['long']]);
  expect(await stopped).toEqual({ code: 0, signal: null });
  expect(await second.ask('isHeld', 'ten_a', deaf.name)).toBe(false);
});
