import pg from 'pg';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { avoidMidnight, SHORT_LEASE } from '../../support/clock.js';
import { useGateway } from '../../support/gateway.js';
import { type Script, startModelStandIn, type Turn } from '../../support/model-stand-in.js';
import { TOKENS_PER_EMBEDDING } from '../../support/model-stand-in/embeddings.js';
import { Refusal } from '../../support/model-stand-in/script.js';
import { startOpenViking } from '../../support/openviking-stand-in.js';
import { query } from '../../support/postgres.js';
import type { Hookline } from '../../support/processes.js';
import { tablesHolding } from '../../support/tables.js';

const gateway = useGateway({ services: ['api'], env: { ...SHORT_LEASE, HOOKLINE_MAINTENANCE_MS: '200' } });
let worker: Hookline;
beforeAll(async () => void (worker = await gateway.start()));

const save = (input: object) => ({ name: 'memory_save', input });
const lookUp = (words: string) => ({ name: 'memory_search', input: { query: words } });
/** Makes these calls and then answers, whatever the session already holds. */
const calling =
  (toolCalls: Turn['toolCalls'], text = 'Done.'): Script =>
  ({ toolResults }) =>
    toolResults.length > 0 ? text : { toolCalls };
const textsOf = (items: { text: string }[]) => items.map(({ text }) => text);

async function setUp(script: Script = 'ok') {
  const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn(script)]);
  async function call(method: string, path: string, body?: object) {
    const answer = await tenant.request(method, path, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  }
  const connection = await call('POST', '/v1/connections', model.connection('openai', 'model'));
  const agent = { name: 'helper', connection: connection.name, model: model.model, tools: ['memory_*'] };
  await call('POST', '/v1/agents', agent);
  const start = (input: string, userId?: unknown, more = {}) =>
    call('POST', '/v1/runs', { agent: 'helper', input, metadata: { userId }, ...more });
  const ended = ({ id }: { id: string }) => call('GET', `/v1/runs/${id}?wait=50`);
  async function run(input: string, userId?: unknown, more = {}) {
    const result = await ended(await start(input, userId, more));
    expect(result).toMatchObject({ status: 'succeeded' });
    return result;
  }
  return {
    tenant,
    model,
    call,
    start,
    ended,
    run,
    promptOf: async (input: string, userId?: unknown) => (await run(input, userId), model.requests.at(-1)!.user),
    change: (settings: object) => call('PATCH', '/v1/agents/helper', settings),
    add: (text: string, more = {}) => call('POST', '/v1/memories', { userId: 'ann', text, ...more }),
    list: async (filter = '') => (await call('GET', `/v1/memories?limit=1000&${filter}`)).items,
    search: (words: string, more = {}) =>
      call('POST', '/v1/memories/search', { userId: 'ann', query: words, agent: 'helper', ...more }),
  };
}

describe('entries', () => {
  test('are added, listed, searched and deleted, each user apart', async () => {
    const { tenant, call, add, list, search } = await setUp();
    const peanuts = await add('Is allergic to peanuts.');
    await add('我养了一只猫，叫小白');
    await add('Ann', { key: 'name' });
    await add('Grows peanuts \0 \ud83d', { userId: 42 });
    expect(await call('GET', `/v1/memories/${peanuts.id}`)).toEqual(peanuts);
    expect(textsOf(await list('userId=42'))).toEqual(['Grows peanuts \0 \ud83d']);
    expect(await list('userId=ann&kind=profile')).toMatchObject([{ key: 'name', text: 'Ann', userId: 'ann' }]);
    expect(await search('PEANUT allergies')).toMatchObject({ method: 'lexical', items: [{ id: peanuts.id }] });
    expect(textsOf((await search('我的猫叫什么？')).items)).toEqual(['我养了一只猫，叫小白']);
    expect((await search('peanuts', { kind: 'profile' })).items).toEqual([]);

    await call('DELETE', `/v1/memories/${peanuts.id}`);
    expect((await search('peanuts')).items).toEqual([]);
    expect((await tenant.request('DELETE', '/v1/memories')).body.detail).toBe('userId is required');
    await call('DELETE', '/v1/memories?userId=ann');
    expect(await list()).toMatchObject([{ userId: '42' }]);
  });

  test('of a profile are replaced by key, however it is typed', async () => {
    const { add, list } = await setUp();
    await Promise.all(['Home town', 'home_town', 'ＨＯＭＥ-town'].map((key) => add('Lyon', { key })));
    await add('Oslo', { key: ' home town ' });
    expect(await list()).toMatchObject([{ kind: 'profile', key: 'home town', text: 'Oslo' }]);
  });

  test.each([
    [{ kind: 'profile' }, /key is required/],
    [{ kind: 'memory', key: 'name' }, /key is only for/],
    [{ key: 'name', text: 'x'.repeat(301) }, /at most 300 characters/],
    [{ text: 'x'.repeat(2001) }, /at most 2,?000 characters/],
    [{ text: ' ' }, /text must not be empty/],
    [{ userId: ' ' }, /userId must not be blank/],
  ])('that are wrong are refused in plain words (%#)', async (fault, message) => {
    const tenant = await gateway.addTenant();
    const { body } = await tenant.request('POST', '/v1/memories', { userId: 'ann', text: 'hi', ...fault });
    expect(body).toMatchObject({ status: 400, detail: expect.stringMatching(message) });
  });

  test('stay within their count: a full profile refuses, and knowledge drops its oldest', async () => {
    const { tenant, add, list } = await setUp();
    const post = (key: string) => tenant.request('POST', '/v1/memories', { userId: 'ann', key, text: 'x' });
    const answers = await Promise.all(Array.from({ length: 33 }, (_, index) => post(`fact ${index}`)));
    expect(answers.filter(({ body }) => body.code === 'limit_reached')).toHaveLength(3);
    await add('replaced', { key: answers.find(({ status }) => status === 201)!.body.key });

    for (let index = 0; index <= 200; index++) await add(`task ${index}`, { kind: 'knowledge' });
    const kept = textsOf(await list('kind=knowledge'));
    expect([kept.length, kept[0], kept.at(-1)]).toEqual([200, 'task 200', 'task 1']);
  });

  test('are encrypted, and go with their tenant', async () => {
    const { tenant, add } = await setUp();
    const { id } = await add('collects harmoniums', { userId: 'ann-of-lyon', key: 'pastime' });
    expect(await tablesHolding(gateway.databaseUrl, 'harmoniums', 'ann-of-lyon', 'pastime')).toEqual([]);
    expect(await tablesHolding(gateway.databaseUrl, id)).toEqual(['hookline.memories']);
    await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } });
    await expect.poll(() => tablesHolding(gateway.databaseUrl, id)).toEqual([]);
  });
});

describe('a run', () => {
  test("is told its own user's profile and relevant entries, and nobody else's", async () => {
    const [{ add, promptOf, change, model, list }, other] = await Promise.all([setUp(), setUp()]);
    await add('French', { key: 'language' });
    await add('Is allergic to peanuts.');
    await add('Owns a bicycle.');
    const prompt = await promptOf('A recipe with peanuts?', 'ann');
    expect(prompt).toMatch(/<memory>.*language: French.*allergic to peanuts.*<\/memory>/s);
    expect(prompt).not.toContain('bicycle');
    expect(await promptOf('peanuts', 'bob')).toBe('peanuts');
    expect(await promptOf('peanuts')).toBe('peanuts');
    expect(await other.promptOf('peanuts', 'ann')).toBe('peanuts');
    expect(await list('kind=knowledge')).toEqual([]);

    await change({ memory: false });
    expect(await promptOf('peanuts', 'ann')).toBe('peanuts');
    expect(model.requests.at(-1)!.tools).toEqual([]);
  });

  test('saves and searches with its tools, and erasing its session removes what it learnt', async () => {
    const { run, add, list, call, model } = await setUp(
      calling([save({ text: 'Drinks oolong.', key: '' }), save({ key: 'name', text: 'Ann' }), lookUp('oolong')]),
    );
    await add('Added by its owner.');
    const { id, toolCalls } = await run('Note my drink', 'ann', { sessionKey: 'chat' });
    expect(toolCalls[2].output).toContain('Drinks oolong.');
    expect(await list()).toMatchObject([
      { kind: 'knowledge', text: 'Note my drink\n→ Done.', runId: id, sessionKey: 'chat' },
      { kind: 'profile', key: 'name', runId: id },
      { kind: 'memory', text: 'Drinks oolong.' },
      { runId: null },
    ]);
    model.script = 'ok';
    await run('my drink', 'ann', { mode: 'ask' });
    expect(model.requests.at(-1)).toMatchObject({ tools: ['memory_search'], user: expect.stringContaining('→ Done.') });

    await call('DELETE', '/v1/sessions/chat');
    expect(textsOf(await list())).toEqual(['Added by its owner.']);
    expect(model.refusals).toEqual([]);
  });

  test.each(['***@x.example', 'member'])(
    'users whose ids a script masks as %s keep their own memories',
    async (mask) => {
      const { tenant, model, call, run, ended, list, add } = await setUp(calling([save({ text: 'Asked about tea.' })]));
      const source = `export default () => ({ metadata: { userId: '${mask}' } });`;
      await tenant.addHook({ kind: 'script', mode: 'blocking', config: { source } });
      await tenant.addHook({
        kind: 'agent',
        mode: 'async',
        events: ['help.ask'],
        config: { agent: 'helper', task: 'Tea?' },
      });
      await add('Takes tea with milk.', { userId: 'ann@x.example' });
      async function promptOfHook(userId: string) {
        await tenant.send({ type: 'help.ask', metadata: { userId } });
        await expect.poll(() => tenant.deliveries({ status: 'pending' })).toEqual([]);
        await ended((await call('GET', '/v1/runs')).items[0]);
        return model.requests.at(-1)!.user;
      }
      expect(await promptOfHook('ann@x.example')).toContain('with milk');
      expect(await promptOfHook('bob@x.example')).not.toMatch(/with milk|Asked about/);
      await run('tea', 'bob@x.example');
      expect(model.requests.at(-1)!.user).toContain('Asked about');
      expect(await list('userId=bob@x.example&kind=memory')).toMatchObject([{ userId: mask }, { userId: mask }]);
      expect(await tablesHolding(gateway.databaseUrl, 'bob@x.example')).toEqual([]);
    },
  );

  test('the first hook that names a user where there was none decides whose memory it has, unless it is a shadow', async () => {
    const { tenant, promptOf, add } = await setUp();
    for (const [userId, shadow] of [
      ['eve', true],
      ['ann', false],
      ['bob', false],
    ] as const) {
      await add(`The tea of ${userId}.`, { userId });
      const source = `export default () => ({ metadata: { userId: '${userId}' } });`;
      await tenant.addHook({ kind: 'script', mode: 'blocking', shadow, config: { source } });
    }
    expect((await promptOf('tea')).match(/The tea of \w+/g)).toEqual(['The tea of ann']);
  });

  test('with no user, or one whose id came in masked, saves nothing', async () => {
    const { call, run, list } = await setUp(calling([save({ text: 'A secret.' }), lookUp('secret')]));
    const config = { redact: [{ preset: 'email', replacement: 'someone' }] };
    await call('POST', '/v1/hooks', { name: 'pii', kind: 'rule', events: ['*'], config });
    for (const userId of [undefined, 'tel:[redacted]', 'someone', '***@x.example'])
      expect((await run('hi', userId)).toolCalls).toMatchObject([{ error: 'refused' }, { error: 'refused' }]);
    expect(await list()).toEqual([]);
  });

  test('leaves knowledge that holds nothing which hooks redact or mask', async () => {
    const { call, run, list } = await setUp(calling([lookUp('pin')], 'Sent PIN-2222 to bob@example.com'));
    const redact = [{ preset: 'email' }, { pattern: 'PIN-\\d+', replacement: '[pin]', recordOnly: true }];
    await call('POST', '/v1/hooks', { name: 'pii', kind: 'rule', events: ['message.*'], config: { redact } });
    expect((await run('Send PIN-1111 to ann@example.com', 'ann')).response).toBe('Sent PIN-2222 to [redacted]');
    expect(textsOf(await list())).toEqual(['Send [pin] to [redacted]\n→ Sent [pin] to [redacted]']);
  });

  test('whose worker is killed as it ends leaves each entry once', async () => {
    const { model, start, ended, list } = await setUp();
    const blocker = new pg.Client(gateway.databaseUrl);
    await blocker.connect();
    onTestFinished(() => blocker.end());
    model.script = async ({ toolResults }) => {
      if (toolResults.length === 0) return { toolCalls: [save({ text: 'Drinks oolong.' })] };
      await blocker.query('BEGIN; LOCK hookline.memories IN SHARE MODE');
      return 'Noted.';
    };
    const run = await start('Note my drink', 'ann');
    const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database()
      AND wait_event_type = 'Lock' AND query LIKE 'INSERT%memories%'`;
    await expect.poll(() => query(gateway.databaseUrl, waiting)).toHaveLength(1);
    await worker.kill();
    await blocker.query('ROLLBACK');
    worker = await gateway.start();
    expect(await ended(run)).toMatchObject({ status: 'succeeded' });
    expect(textsOf(await list())).toEqual(['Note my drink\n→ Noted.', 'Drinks oolong.']);
  });
});

describe('with embeddings', () => {
  const TOPICS = [/cat|pet|猫/i, /tea|drink/i, /bicycle|ride/i];
  const byTopic = (text: string) => TOPICS.map((topic) => (topic.test(text) ? 0.9 : 0.01));

  async function withEmbeddings() {
    const world = await setUp();
    world.model.embed = byTopic;
    await world.change({ memoryConnection: 'model', embeddingModel: 'small' });
    for (const text of ['Has a cat.', 'Likes green tea.']) await world.add(text);
    return world;
  }

  test('entries are found by meaning, embedded once for each model, and paid for', async () => {
    await avoidMidnight();
    const { model, search, promptOf, change, call } = await withEmbeddings();
    expect(await search('猫')).toMatchObject({ method: 'semantic', warnings: [], items: [{ text: 'Has a cat.' }] });
    expect((await call('GET', '/v1/usage')).items).toMatchObject([{ inputTokens: 3 * TOKENS_PER_EMBEDDING }]);
    const prompt = await promptOf('Something to drink?', 'ann');
    expect([prompt.includes('green tea'), prompt.includes('cat')]).toEqual([true, false]);
    expect(model.embedded).toEqual(['猫', 'Likes green tea.', 'Has a cat.', 'Something to drink?']);

    await change({ embeddingModel: 'large' });
    model.embed = (text) => byTopic(text).toReversed();
    expect(textsOf((await search('pet')).items)).toEqual(['Has a cat.']);
    model.embed = (text) => [0, ...byTopic(text)];
    expect(textsOf((await search('pet')).items)).toEqual(['Has a cat.']);
    expect(model.refusals).toEqual([]);
  });

  test.each([
    ['fails', () => Promise.reject(new Refusal('down', 500)), /failed/],
    ['answers nonsense', () => 'nonsense', /one vector/],
  ])('a service that %s leaves the search to words, until it is back', async (_, embed, warning) => {
    const { model, search, promptOf } = await withEmbeddings();
    model.embed = embed;
    expect(await promptOf('my cats', 'ann')).toContain('Has a cat.');
    expect(await search('cats')).toMatchObject({ method: 'lexical', warnings: [expect.stringMatching(warning)] });
    model.embed = byTopic;
    expect(textsOf((await search('pet')).items)).toEqual(['Has a cat.']);
  });

  test('a service that never answers does not hold up the run', async () => {
    const { model, promptOf } = await withEmbeddings();
    model.embed = () => new Promise(() => {});
    expect(await promptOf('my cats', 'ann')).toContain('Has a cat.');
  });

  test('a text that the model refuses holds back no other, and is still found by words', async () => {
    const { model, add, search } = await withEmbeddings();
    await add('An odd glyph.');
    await add(`Owns a bicycle. ${'And so on. '.repeat(50)}`);
    model.embed = (text) => {
      if (text.length > 300 || text.startsWith('An odd')) throw new Refusal('the input cannot be embedded');
      return byTopic(text);
    };
    expect(textsOf((await search('pet')).items)).toEqual(['Has a cat.']);
    const refusals = model.refusals.length;
    expect(textsOf((await search('ride glyph')).items)).toEqual([expect.stringContaining('bicycle'), 'An odd glyph.']);
    expect(model.refusals).toHaveLength(refusals);
  });

  test('a spent budget stops the calls', async () => {
    await avoidMidnight();
    const { model, call, search } = await withEmbeddings();
    await call('PATCH', '/v1/settings', { dailyTokenBudget: 1 });
    await search('pet');
    const spent = { method: 'lexical', items: [{ text: 'Has a cat.' }], warnings: [expect.stringContaining('budget')] };
    expect(await search('cat')).toMatchObject(spent);
    expect(model.embedded).toEqual(['pet']);
  });

  test('settings that cannot work are refused, and a connection in use stays', async () => {
    const { tenant, model, call, change } = await setUp();
    const refusal = async (settings: object) =>
      (await tenant.request('PATCH', '/v1/agents/helper', settings)).body.detail;
    await call('POST', '/v1/connections', model.connection('anthropic'));
    const { id } = await call('POST', '/v1/connections', model.connection('openai', 'vectors'));
    expect(await refusal({ memoryConnection: 'anthropic' })).toMatch(/openai or openviking/);
    expect(await refusal({ memoryConnection: 'vectors' })).toMatch(/embeddingModel is required/);
    expect(await refusal({ embeddingModel: 'small' })).toMatch(/needs a memoryConnection/);
    await change({ memoryConnection: 'vectors', embeddingModel: 'small' });
    expect((await tenant.request('DELETE', `/v1/connections/${id}`)).body.code).toBe('wrong_state');
  });
});

test("OpenViking adds its speaker's memories to the local ones, and its failure costs only those", async () => {
  const [{ call, change, add, promptOf, search }, viking] = await Promise.all([setUp(), startOpenViking()]);
  await call('POST', '/v1/connections', {
    name: 'viking',
    kind: 'openviking',
    baseUrl: viking.url,
    apiKey: viking.apiKey,
  });
  await change({ memoryConnection: 'viking', speakerPrefix: 'shop-' });
  await add('Takes tea with milk.');
  viking.api.memories.push(
    { peer: 'shop-ann', text: 'Buys tea in Lyon.' },
    { peer: 'shop-ann', text: 'Takes tea with milk.' },
    { peer: 'shop-bob', text: 'Hates tea.' },
    { peer: 'ann', text: 'Sells tea.' },
    { text: 'The owner grows tea.' },
  );
  expect(textsOf((await search('tea')).items)).toEqual(['Takes tea with milk.', 'Buys tea in Lyon.']);
  expect(await promptOf('tea', 'ann')).toMatch(/with milk.*in Lyon/s);

  viking.api.memories.push(
    { peer: 'shop-ann', kind: 'profile', text: '# Ann\n- Is a baker.' },
    { peer: 'shop-bob', kind: 'profile', text: '# Bob\n- Is a pilot.' },
  );
  const prompt = await promptOf('Good morning!', 'ann');
  expect(prompt).toMatch(/profile.*Is a baker/s);
  expect(prompt).not.toContain('pilot');
  expect((await search('tea')).items.at(-1)).toMatchObject({ id: null, kind: 'profile', text: '# Ann\n- Is a baker.' });

  viking.meddle = () => 'lose-request';
  expect(await promptOf('tea', 'ann')).toContain('with milk');
  expect(await search('tea')).toMatchObject({ method: 'lexical', items: [{ text: 'Takes tea with milk.' }] });
  expect(await search('job', { kind: 'profile' })).toMatchObject({ method: 'lexical', warnings: [expect.any(String)] });
});
