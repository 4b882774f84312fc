import { describe, expect, test } from 'vitest';
import { type Gateway, useGateway } from '../../support/gateway.js';
import { openVikingContract } from '../../support/openviking-contract.js';
import { isWrite, type OpenViking, Refusal, ROOT_KEY, startOpenViking } from '../../support/openviking-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import type { EventInput, HookInput, Tenant } from '../../support/tenant.js';

const HOUR = 3_600_000;
const END = { type: 'session.end', sessionKey: 'chat:1' };

const say = (content: unknown, more: EventInput = {}): EventInput => ({
  sessionKey: 'chat:1',
  data: { role: 'user', content },
  metadata: { userId: 42 },
  ...more,
});

async function setUp(gateway: Gateway, { config, ...input }: HookInput = {}, given?: OpenViking) {
  const [tenant, server] = await Promise.all([gateway.addTenant(), given ?? startOpenViking({ prefix: '/memory' })]);
  const access = { name: 'memory', kind: 'openviking', baseUrl: server.url, apiKey: server.apiKey };
  const connection = (await tenant.request('POST', '/v1/connections', access)).body;
  const addHook = (more: HookInput) =>
    tenant.addHook({ kind: 'openviking', config: { connection: 'memory', ...config }, ...more });
  const events = ['message.generate', 'session.end'];
  const hook = await addHook({ events, retryDelaysMs: Array<number>(10).fill(0), ...input });
  return { tenant, server, connection, hook, addHook };
}

const settled = (tenant: Tenant) => expect.poll(() => tenant.deliveries({ status: 'pending', limit: 1 })).toEqual([]);

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** Loses the response to the first call that fits. */
function loseOnce(server: OpenViking, fits = isWrite) {
  let lost = false;
  server.meddle = (request) => {
    if (lost || !fits(request)) return undefined;
    lost = true;
    return 'lose-response';
  };
}

describe('with one process', () => {
  const gateway = useGateway();
  const reminders = (tenant: Tenant) =>
    query(gateway.databaseUrl, 'SELECT session_key FROM hookline.reminders WHERE tenant_id = $1', [tenant.id]);

  describe.each(['dev', 'api_key', 'trusted'] as const)('the stand-in keeps the contract in %s mode', (mode) =>
    openVikingContract(gateway, mode, async () => {
      const { url, apiKey, api } = await startOpenViking({ mode });
      const headers = { 'X-OpenViking-Account': 'acme', 'X-OpenViking-User': 'shop' };
      return {
        url,
        rootKey: ROOT_KEY,
        access: { dev: {}, api_key: { apiKey }, trusted: { apiKey, headers } }[mode],
        setExtraction: (ending) => (api.extraction = ending),
        refuseEmbeddings: () => (api.embeddingsRefused = true),
      };
    }),
  );

  test('a conversation arrives with its times, speakers and tool calls, and session.end commits it', async () => {
    const { tenant, server } = await setUp(gateway, { events: ['*'] });
    const timestamp = '2026-01-02T03:04:05.000Z';
    const tool = { toolName: 'weather', toolInput: '北京', toolOutput: { sky: 'clear' }, isError: false };
    const [, first] = await tenant.sendBatch([
      { type: 'session.start', sessionKey: 'chat:1' },
      say('天气?', { timestamp }),
      say([{ type: 'text', text: 'look' }, { type: 'image' }, 'half \ud83d'], { metadata: { userId: 'qq:7' } }),
      say(' '),
      say('', { type: 'tool.post_execute', data: tool }),
      say('', { type: 'message.sent', data: { content: 'Clear.' } }),
      END,
    ]);
    await settled(tenant);
    expect(await tenant.deliveries({ status: 'delivered' })).toHaveLength(7);
    const part = { tool_input: { input: '北京' }, tool_output: '{"sky":"clear"}', tool_status: 'completed' };
    expect(server.messages()).toMatchObject([
      {
        role: 'user',
        peer_id: '42',
        created_at: timestamp,
        source_message_ids: [first!.id],
        parts: [{ text: '天气?' }],
      },
      { role: 'user', peer_id: 'ext-cXE6Nw', parts: [{ text: 'look\n[image]\nhalf \ufffd' }] },
      { role: 'assistant', parts: [{ type: 'tool', tool_name: 'weather', ...part }] },
      { role: 'assistant', peer_id: undefined, parts: [{ text: 'Clear.' }] },
    ]);
    expect(server.commits()).toMatchObject([{ length: 4 }]);
    expect(await reminders(tenant)).toEqual([]);
  });

  test('look-alike keys, and tenants on one server, get sessions of their own', async () => {
    const { tenant, server } = await setUp(gateway);
    const other = await setUp(gateway, {}, server);
    for (const each of [tenant, other.tenant]) {
      await each.sendBatch(
        ['qq:group/7', 'qq/group:7', '张三', '李四', '..'].map((sessionKey) => say('hi', { sessionKey })),
      );
      await settled(each);
    }
    expect([...server.api.sessions.values()].map(({ live }) => live.length)).toEqual(Array(10).fill(1));
  });

  test('a message with no session fails at once; a test event, or ending an empty session, does not', async () => {
    const { tenant, server, hook } = await setUp(gateway);
    await tenant.sendBatch([say('hi', { sessionKey: undefined }), END]);
    await settled(tenant);
    const [failed, ...rest] = await tenant.deliveries({ status: 'failed' });
    expect(rest).toEqual([]);
    expect((await tenant.delivery(failed!.id)).attempts).toMatchObject([
      { error: expect.stringContaining('sessionKey') },
    ]);
    expect((await tenant.request('POST', `/v1/hooks/${hook.id}/test`, {})).body.ok).toBe(true);
    expect(server.messages()).toEqual([]);
  });

  test.each(['completed', 'pending', 'failed'] as const)(
    'a lost response makes no duplicate of what the server has archived since (extraction %s)',
    async (extraction) => {
      const { tenant, server } = await setUp(gateway);
      Object.assign(server.api, { extraction, autoCommitAt: 1 });
      await tenant.send(say('one'));
      await settled(tenant);
      loseOnce(server);
      await tenant.sendBatch([say('two'), say('three')]);
      await settled(tenant);
      expect(server.texts()).toEqual(['one', 'two', 'three']);
    },
  );

  test("a lost response makes no duplicate of what is past the server's usual token budget", async () => {
    const { tenant, server } = await setUp(gateway);
    loseOnce(server);
    await tenant.sendBatch([say('x'.repeat(600_000)), say('y')]);
    await settled(tenant);
    expect(server.texts().map((text) => text.length)).toEqual([600_000, 1]);
  });

  test('a write that timed out, and is still being applied, is not sent again', async () => {
    const { tenant, server } = await setUp(gateway, { timeoutMs: 1000 });
    await tenant.send(say('one'));
    await settled(tenant);
    const slow = gate();
    server.meddle = (request) => (isWrite(request) ? slow.opened : undefined);
    await tenant.send(say('two'));
    const locking = () => server.requests.filter(({ method, path }) => method !== 'GET' && path !== '/sessions');
    await expect.poll(() => locking().length).toBeGreaterThan(2);
    slow.open();
    await settled(tenant);
    expect(server.texts()).toEqual(['one', 'two']);
  });

  test('a commit whose response is lost is made once, and in its place', async () => {
    const { tenant, server } = await setUp(gateway);
    loseOnce(server, ({ path }) => path.endsWith('/commit'));
    await tenant.sendBatch([say('one'), END, say('two')]);
    await settled(tenant);
    expect([server.commits(), server.texts()]).toEqual([[['one']], ['one', 'two']]);
  });

  test.each(['INVALID_ARGUMENT', 'INTERNAL'] as const)('a message that always gets %s fails alone', async (code) => {
    const { tenant, server } = await setUp(gateway, { retryDelaysMs: [0] });
    server.meddle = ({ body }) => {
      if (JSON.stringify(body).includes('poison')) throw new Refusal(code, 'not this one');
    };
    const sent = await tenant.sendBatch([...['a', 'b', 'c', 'poison', 'd', 'e'].map((text) => say(text)), END]);
    await settled(tenant);
    expect(server.commits()).toEqual([['a', 'b', 'c', 'd', 'e']]);
    expect(await tenant.deliveries({ status: 'failed' })).toMatchObject([{ eventId: sent[3]!.id }]);
  });

  test('missing account headers cost no message: it is delivered once the connection has them', async () => {
    const { tenant, server, connection } = await setUp(
      gateway,
      { retryDelaysMs: [HOUR] },
      await startOpenViking({ mode: 'trusted' }),
    );
    await tenant.send(say('one'));
    await expect.poll(() => tenant.deliveries()).toMatchObject([{ status: 'pending', attemptCount: 1 }]);
    const headers = { 'X-OpenViking-Account': 'acme', 'X-OpenViking-User': 'bot' };
    await tenant.request('PATCH', `/v1/connections/${connection.id}`, { headers });
    await tenant.request('POST', `/v1/deliveries/${(await tenant.deliveries())[0]!.id}/retry`);
    await expect.poll(server.texts).toEqual(['one']);
  });

  test('a replay, or a retry by hand, sends only what the session lacks', async () => {
    const { tenant, server, hook } = await setUp(gateway);
    await tenant.sendBatch([say('one'), END, say('two')]);
    await settled(tenant);
    await tenant.changeHook(hook.id, { enabled: false });
    await tenant.send(say('three'));
    await tenant.changeHook(hook.id, { enabled: true });
    const replay = await tenant.request('POST', `/v1/hooks/${hook.id}/replay`, { since: '2020-01-01' });
    expect(replay.body.queued).toBe(4);
    await settled(tenant);
    const retry = await tenant.request('POST', `/v1/deliveries/${(await tenant.deliveries())[0]!.id}/retry`);
    expect(retry.status).toBeLessThan(300);
    await settled(tenant);
    expect(server.texts()).toEqual(['one', 'two', 'three']);
  });

  test('a quiet session is committed, by a notice that goes to that hook alone', async () => {
    const { tenant, server, hook } = await setUp(gateway, { config: { commitAfterIdleMs: 50 } });
    const listener = await tenant.addHook({ url: (await startReceiver()).url, events: ['hookline.session.*'] });
    await tenant.sendBatch([say('one'), say('two')]);
    await expect.poll(server.commits).toEqual([['one', 'two']]);
    await tenant.send(say('three'));
    await expect.poll(server.commits).toEqual([['one', 'two'], ['three']]);
    await settled(tenant);
    const { items } = (await tenant.request('GET', '/v1/events?type=hookline.session.idle')).body;
    expect(items).toMatchObject([1, 2].map(() => ({ sessionKey: 'chat:1', data: { hookId: hook.id, idleMs: 50 } })));
    expect(await tenant.deliveries({ hookId: listener.id })).toEqual([]);
    expect(await reminders(tenant)).toEqual([]);
  });

  test('a session with a message on its way is not idle', async () => {
    const { tenant, server, hook } = await setUp(gateway);
    await tenant.send(say('one'));
    await settled(tenant);
    await tenant.changeHook(hook.id, { paused: true });
    await tenant.send(say('two'));
    const ask = (sql: string) => query(gateway.databaseUrl, sql, [hook.id]);
    await ask('UPDATE hookline.reminders SET due_at = now() WHERE hook_id = $1');
    await expect
      .poll(() => ask('SELECT 1 FROM hookline.reminders WHERE hook_id = $1 AND due_at > now()'))
      .toHaveLength(1);
    await tenant.changeHook(hook.id, { paused: false });
    await settled(tenant);
    expect([server.texts(), server.commits()]).toEqual([['one', 'two'], []]);
  });

  test('an idle timer goes with its session, its hook and its tenant', async () => {
    const { tenant, hook, addHook } = await setUp(gateway);
    await addHook({ events: ['message.generate'] });
    await tenant.sendBatch([say('one', { sessionKey: 'a' }), say('two', { sessionKey: 'b' })]);
    await expect.poll(() => reminders(tenant)).toHaveLength(4);
    await tenant.request('DELETE', '/v1/sessions/a');
    expect(await reminders(tenant)).toEqual([{ session_key: 'b' }, { session_key: 'b' }]);
    await tenant.request('DELETE', `/v1/hooks/${hook.id}`);
    expect(await reminders(tenant)).toHaveLength(1);
    await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } });
    expect(await reminders(tenant)).toEqual([]);
  });

  test("a blocking hook recalls the speaker's memories, and nobody else's", async () => {
    const { tenant, server, addHook } = await setUp(gateway);
    const other = await setUp(gateway, { config: { speakerPrefix: 'shop.' } }, server);
    await other.tenant.sendBatch([say('I sell tea'), END]);
    await tenant.sendBatch([
      say('I like tea'),
      say('I hate tea', { metadata: { userId: 'bob' } }),
      say('Anonymous tea', { metadata: {} }),
      END,
    ]);
    await expect.poll(() => server.api.memories).toHaveLength(4);
    for (const add of [addHook, other.addHook]) await add({ mode: 'blocking', events: ['message.receive'] });
    const recall = async (metadata: EventInput['metadata'], asker = tenant) =>
      (await asker.send(say('which tea?', { type: 'message.receive', metadata }))).context;
    expect(await recall({ userId: '42' })).toEqual(['Remembered about this user:\n- I like tea']);
    expect(await recall({ userId: 42 }, other.tenant)).toEqual(['Remembered about this user:\n- I sell tea']);
    expect(await recall({ userId: 'carol' })).toEqual([]);
    expect(await recall({})).toEqual([]);
    expect(server.requests.filter(({ path }) => path.startsWith('/search'))).toHaveLength(3);
  });

  test('a profile that cannot be read costs no memory, and a long one is cut between its lines', async () => {
    const { tenant, server, addHook } = await setUp(gateway, { enabled: false });
    await addHook({ mode: 'blocking', events: ['message.receive'] });
    const facts = Array.from({ length: 5000 }, (_, index) => `Has a card 4111 1111 1111 ${1000 + index}`);
    server.api.memories.push(
      { peer: '42', kind: 'profile', text: facts.join('\n') },
      ...facts.slice(0, 10).map((fact) => ({ peer: '42', text: `Pays for tea. ${`${fact}. `.repeat(80)}` })),
    );
    const recall = async () => (await tenant.send(say('which tea?', { type: 'message.receive' }))).context.join();
    const long = await recall();
    expect(long).toMatch(/^Remembered about this user:\n- Has a card.*\n- Pays for tea/s);
    expect(long.length).toBeLessThan(16_100);
    expect(long.split('\n').filter((line) => !/(?::|tea\.|4111 1111 1111 \d{4}\.?)$/.test(line))).toEqual([]);

    server.meddle = ({ path }) => {
      if (path === '/content/read') throw new Refusal('INTERNAL', 'the disk failed');
    };
    expect(await recall()).toContain('\n- Pays for tea');
  });

  test("a recall asks who the connection's user is once, and a sync opens its session once", async () => {
    const { tenant, server, addHook } = await setUp(gateway);
    await addHook({ mode: 'blocking', events: ['message.generate'] });
    for (const text of ['one', 'two', 'three']) {
      await tenant.send(say(text));
      await settled(tenant);
    }
    const count = (wanted: string) => server.requests.filter(({ path }) => path === wanted).length;
    expect(['/search/find', '/system/status', '/sessions'].map(count)).toEqual([3, 1, 1]);
  });

  test.each([
    ['0.3.24', true, /OpenViking 0\.3\.24 is too old.*0\.4\.14 or later/],
    ['0.4.9', true, /too old.*0\.4\.14 or later/],
    ['0.4.13.dev2+g1a2b', true, /too old.*0\.4\.14 or later/],
    [undefined, false, /too old.*0\.4\.14 or later/],
    ['0.0.0+unknown', false, /too old.*0\.4\.14 or later/],
    ...[undefined, '0.0.0+unknown', '0.4.14', '0.4.17.1', '0.10.0', '1.0.0'].map(
      (version) => [version, true, undefined] as const,
    ),
  ] as const)(
    'the tests of a connection and a hook judge version %s (config route: %s)',
    async (version, hasRoute, fault) => {
      const { tenant, server, connection, hook } = await setUp(gateway);
      server.version = version;
      server.meddle = ({ method }) => {
        if (method === 'PATCH' && !hasRoute) throw new Refusal('NOT_FOUND', 'Not Found');
      };
      for (const path of [`connections/${connection.id}`, `hooks/${hook.id}`]) {
        const { body, text } = await tenant.request('POST', `/v1/${path}/test`, {});
        expect(body.ok, text).toBe(!fault);
        if (fault) expect(text).toMatch(fault);
      }
      expect(server.api.sessions.size).toBe(0);
    },
  );

  test("two tenants that connect as one OpenViking user do not get each other's memories", async () => {
    const first = await setUp(gateway);
    const { server } = first;
    const second = await setUp(gateway, {}, server);
    for (const [{ tenant, addHook }, said] of [
      [first, 'I like tea'],
      [second, 'I sell tea'],
    ] as const) {
      await tenant.sendBatch([say(said), END]);
      await settled(tenant);
      await addHook({ mode: 'blocking', events: ['message.receive'] });
    }
    const recalled = async ({ tenant }: typeof first) =>
      (await tenant.send(say('which tea?', { type: 'message.receive' }))).context.join();
    expect(await recalled(first)).toBe('Remembered about this user:\n- I like tea');
    expect(await recalled(second)).toBe('Remembered about this user:\n- I sell tea');

    // Neither the other's leaving nor a new key gives the second tenant other speakers.
    await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: first.tenant.id } } });
    server.apiKey += '-rotated';
    await second.tenant.request('PATCH', `/v1/connections/${second.connection.id}`, { apiKey: server.apiKey });
    expect(await recalled(second)).toBe('Remembered about this user:\n- I sell tea');
  });

  test.each([false, true])(
    'speakers whose ids a rule masks stay apart and unnamed (recordOnly: %s)',
    async (recordOnly) => {
      const { tenant, server, hook, addHook } = await setUp(gateway, { paused: true });
      await tenant.addHook({
        kind: 'rule',
        config: { redact: [{ preset: 'email', replacement: '[email]', recordOnly }] },
      });
      const by = (userId: string) => ({ metadata: { userId } });
      await tenant.sendBatch([say('I like tea', by('ann@x.example')), say('I hate tea', by('bob@x.example')), END]);
      // So they are read back from the database, as for a retry or a replay.
      await tenant.changeHook(hook.id, { paused: false });
      await expect.poll(() => server.api.memories).toHaveLength(2);
      await addHook({ mode: 'blocking', events: ['message.receive'] });
      const recall = async (userId: string) =>
        (await tenant.send(say('which tea?', { type: 'message.receive', ...by(userId) }))).context;
      expect(await recall('ann@x.example')).toEqual(['Remembered about this user:\n- I like tea']);
      expect(await recall('bob@x.example')).toEqual(['Remembered about this user:\n- I hate tea']);
      expect(await recall('[email]')).toEqual([]);
      expect(JSON.stringify(server.requests)).not.toContain('x.example');
    },
  );

  test('a hook has the defaults of its mode, and a warning where it would disappoint', async () => {
    const { tenant, hook, addHook } = await setUp(gateway);
    expect(hook).toMatchObject({ mode: 'async', ordered: true, timeoutMs: 60_000, warnings: [] });
    const recall = await addHook({ mode: 'blocking', events: ['message.generate'] });
    expect(recall).toMatchObject({ onFailure: 'allow', timeoutMs: 5000, warnings: [] });
    const cases: [HookInput, string][] = [
      [{ events: ['message.*'] }, 'once for each'],
      [{ events: ['session.end'] }, 'no message will reach'],
      [{ events: ['message.generate', 'order.paid'] }, 'order.paid will be passed over'],
      [{ events: ['message.generate'], config: { connection: 'memory', commitAfterIdleMs: 0 } }, 'never be committed'],
      [{ events: ['session.end'], mode: 'blocking' }, 'only recalls'],
    ];
    for (const [input, words] of cases)
      expect((await addHook(input)).warnings).toContainEqual(expect.stringContaining(words));
    expect((await tenant.changeHook(hook.id, { ordered: false })).warnings).toEqual([
      expect.stringContaining('out of order'),
    ]);
  });
});

describe('with workers that are killed', () => {
  const gateway = useGateway({ services: ['api', 'hook-worker'], env: { HOOKLINE_LEASE_MS: '3000' } });

  test('500 messages arrive exactly once and in order while responses are lost, and are then committed', async () => {
    const { tenant, server } = await setUp(gateway, { config: { commitAfterIdleMs: 1000 } });
    server.api.autoCommitAt = 140;
    let writes = 0;
    let killed = false;
    server.meddle = async (request) => {
      if (!isWrite(request)) return undefined;
      writes++;
      if (!killed && server.messages().length >= 200 && request.body.messages.length > 1) {
        killed = true;
        await gateway.processes[1]!.kill();
        return undefined;
      }
      return writes === 2 ? 'lose-request' : writes % 3 === 1 ? 'lose-response' : undefined;
    };
    const texts = Array.from({ length: 500 }, (_, index) => `message ${index}`);
    await tenant.sendBatch(texts.map((text) => say(text)));
    await expect.poll(() => killed, { timeout: 60_000 }).toBe(true);
    await gateway.start('hook-worker');

    await expect.poll(() => server.commits().flat().length, { timeout: 60_000 }).toBeGreaterThanOrEqual(500);
    await settled(tenant);
    expect(server.texts()).toEqual(texts);
    expect(await tenant.deliveries({ status: 'failed' })).toEqual([]);
    expect(writes).toBeLessThan(50);
  }, 180_000);
});
