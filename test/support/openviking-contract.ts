// What Hookline relies on in OpenViking, and promises with it. `npm test` runs this against the stand-in, and
// `npm run test:real` against the real server, so that the two cannot drift apart.

import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { Gateway } from './gateway.js';
import { type Account, apiOf, connect, ended, PATIENTLY, said, startRelay } from './openviking-account.js';
import type { AuthMode } from './openviking-stand-in.js';

/** A user with no data yet. What is set here holds until the test ends. */
export interface Subject extends Account {
  rootKey: string;
  setExtraction(ending: 'pending' | 'completed' | 'failed'): void;
  refuseEmbeddings(): void;
}

const message = (content: string, peer?: string) => ({ role: 'user', content, peer_id: peer });
const outcomeOf = ({ status, body }: { status: number; body: any }) => `${status} ${body.error?.code ?? body.status}`;

export function openVikingContract(gateway: Gateway, mode: AuthMode, start: () => Promise<Subject>): void {
  describe('the server', () => serverFacts(mode, start));
  describe('syncing', () => syncPromises(gateway, start));
  describe('recall', () => recallPromises(gateway, start));

  test("the connection's test names the version, and what is wrong with a key, a path or the embedding model", async () => {
    const subject = await start();
    const { url, access, rootKey } = subject;
    const tryOut = async (account: Partial<Account>) => (await connect(gateway, { url, access, ...account })).test();
    expect(await tryOut({})).toMatch(/^ok: OpenViking \d+\.\d+\.\d+ /);
    expect(await tryOut({ url: `${url}/api/v1` })).toMatch(/^not ok.*remove \/api\/v1/);
    if (mode !== 'dev') {
      expect(await tryOut({ access: {} })).toMatch(/^not ok.*set apiKey/);
      expect(await tryOut({ access: { ...access, apiKey: 'a-wrong-key' } })).toMatch(/^not ok.*refused the key/);
    }
    if (mode === 'api_key') {
      expect(await tryOut({ access: { apiKey: rootKey } })).toMatch(/^not ok.*a user's key/);
      const { tenant, hook } = await connect(gateway, { url, access: { apiKey: rootKey } });
      expect((await tenant.request('POST', `/v1/hooks/${hook.id}/test`, {})).text).toMatch(/ROOT.*"ok":false/);
    }
    if (mode === 'trusted')
      expect(await tryOut({ access: { apiKey: access.apiKey } })).toMatch(/^not ok.*Account and X-OpenViking-User/);
    subject.refuseEmbeddings();
    expect(await tryOut({})).toMatch(/^not ok.*cannot search.*"embedding"/);
  });
}

function serverFacts(mode: AuthMode, start: () => Promise<Subject>): void {
  test('takes a batch whole or not at all, as often as it is sent', async () => {
    const [{ call, texts }, id] = [apiOf(await start()), randomUUID()];
    const add = async (...messages: object[]) =>
      outcomeOf(await call('POST', `/sessions/${id}/messages/batch`, { messages }));
    const good = { ...message('one'), source_message_ids: ['evt_1'] };
    expect([await add(good), await add(good)]).toEqual(['200 ok', '200 ok']);
    expect(await add(good, message('two', 'qq:7'))).toBe('400 INVALID_ARGUMENT');
    expect(await add(good, message('half \ud83d'))).toBe('400 INVALID_ARGUMENT');
    expect(await add(good, { role: 'user' })).toBe('400 INVALID_ARGUMENT');
    expect(await add(...Array<object>(101).fill(good))).toBe('400 INVALID_ARGUMENT');
    expect(await add(good, { role: 'assistant', parts: [{ type: 'tool', tool_output: 3 }] })).toBe('500 INTERNAL');
    expect(await texts(id)).toEqual(['one', 'one']);
  });

  test('makes a session once, and tells a missing session from a missing route', async () => {
    const [{ call }, id] = [apiOf(await start()), randomUUID()];
    const config = { memory_extraction_config: { events: { tags: [] } } };
    for (const missing of [
      await call('POST', `/sessions/${id}/commit`, {}),
      await call('PATCH', `/sessions/${id}/config`, config),
      await call('GET', `/sessions/${id}/context`),
    ])
      expect(missing).toMatchObject({ status: 404, body: { error: { message: expect.stringMatching(/session/i) } } });
    expect((await call('PATCH', `/sessions/${id}/other`, {})).body.error.message).toBe('Not Found');
    const create = async () => outcomeOf(await call('POST', '/sessions', { session_id: id }));
    expect([await create(), await create()]).toEqual(['200 ok', '409 ALREADY_EXISTS']);
    expect((await call('POST', `/sessions/${id}/commit`, {})).body.result).toMatchObject({ archived: false });
  });

  test("hides an archive until its extraction is done, but its file can be read under the user's folder", async () => {
    const subject = await start();
    const [{ call, read, texts }, id] = [apiOf(subject), randomUUID()];
    subject.setExtraction('pending');
    await call('POST', `/sessions/${id}/messages/batch`, { messages: [message('message one')] });
    await call('POST', `/sessions/${id}/commit`, {});
    expect(outcomeOf(await call('GET', `/sessions/${id}/archives/archive_001`))).toBe('404 NOT_FOUND');
    expect((await call('GET', `/sessions/${id}/context`)).body.result.messages).toHaveLength(1);
    expect(await texts(id)).toEqual(['message one']);
    const shortForm = await read(`viking://session/${id}/history/archive_001/messages.jsonl`);
    expect(outcomeOf(shortForm)).toBe(mode === 'dev' ? '400 INVALID_URI' : '200 ok');
  });

  test("files a lone speaker under the key's owner by default, and finds tables of contents beside memories", async () => {
    const [{ call, read, home, extracted }, id] = [apiOf(await start()), randomUUID()];
    const messages = [message('My name is Ann', 'ann'), message('I have preferences', 'ann')];
    await call('POST', `/sessions/${id}/messages/batch`, { messages });
    await call('POST', `/sessions/${id}/commit`, {});
    await extracted(id);
    const folder = `${await home()}/memories`;
    expect((await read(`${folder}/profile.md`)).body.result).toBe('My name is Ann');
    expect(outcomeOf(await read(`${await home()}/peers/ann/memories/profile.md`))).toBe('404 NOT_FOUND');
    const find = (more: object) => call('POST', '/search/find', { query: 'preferences', target_uri: folder, ...more });
    const hits = async (more: object) => (await find(more)).body.result.memories;
    await expect.poll(() => hits({})).toContainEqual(expect.objectContaining({ level: 1 }));
    expect(await hits({ level: 2, limit: 1 })).toMatchObject([{ level: 2, abstract: 'I have preferences' }]);
    for (const bad of [{ query: ' ' }, { mode: 'context' }])
      expect(outcomeOf(await find(bad))).toBe('400 INVALID_ARGUMENT');
  });
}

function syncPromises(gateway: Gateway, start: () => Promise<Subject>): void {
  test.each(['completed', 'pending', 'failed'] as const)(
    'a lost response makes no duplicate when the server has committed since (extraction %s)',
    async (extraction) => {
      const subject = await start();
      const [api, relay] = [apiOf(subject), await startRelay(subject.url)];
      const { sync, sessionId, tenant } = await connect(gateway, { ...subject, url: relay.url });
      subject.setExtraction(extraction);
      relay.onWrite = () => 'lose-response';
      relay.afterWrite = async () => {
        Object.assign(relay, { onWrite: () => undefined, afterWrite: () => undefined });
        await api.call('POST', `/sessions/${sessionId()}/commit`, {});
        if (extraction === 'completed') await api.extracted(sessionId());
        if (extraction === 'failed')
          await expect.poll(() => api.stats(sessionId()), PATIENTLY).toMatchObject({ failedArchives: 1 });
      };
      const texts = ['message one', 'message \u2028two\0\r', 'message three'];
      await sync(texts.slice(0, 2).map((text) => said('ann', text)));
      await sync([said('ann', texts[2]!)]);
      expect(await api.texts(sessionId())).toEqual(texts);
      expect(await tenant.deliveries({ status: 'delivered' })).toHaveLength(3);
    },
  );

  test('a message with more secrets than the server will mask fails alone, and at once', async () => {
    const subject = await start();
    const { sync, sessionId, tenant } = await connect(gateway, subject, { retryDelaysMs: [3_600_000] });
    await sync(
      ['one', `password: hunter2hunter2\n${' hunter2hunter2'.repeat(10_001)}`, 'two'].map((text) => said('ann', text)),
    );
    expect(await apiOf(subject).texts(sessionId())).toEqual(['one', 'two']);
    expect(await tenant.deliveries({ status: 'failed' })).toHaveLength(1);
  });

  test('any session key gets a session of its own', async () => {
    const subject = await start();
    const { sync, sessionId } = await connect(gateway, subject);
    const keys = ['c:1', 'c/1', '..', '张三', '{calendar:today}', 'a?b#c%2F', 'k'.repeat(200)];
    await sync(keys.map((key) => said('ann', key, key)));
    for (const key of keys) expect(await apiOf(subject).texts(sessionId(key))).toEqual([key]);
  });
}

function recallPromises(gateway: Gateway, start: () => Promise<Subject>): void {
  test('a speaker gets their profile and memories, and none of 50 others whose memories fit the query better', async () => {
    const subject = await start();
    const { sync, recall, sessionId } = await connect(gateway, subject);
    const others = Array.from({ length: 50 }, (_, index) => `ann${index}`);
    await sync([
      ...['My name is Ann, a baker in Lyon', 'I drink tea with milk', 'I ride a bicycle'].map((text) =>
        said('ann', text),
      ),
      ...others.flatMap((other) =>
        [`My name is ${other}`, `I buy green tea, says ${other}`].map((text) => said(other, text, 'group')),
      ),
      said(undefined, 'I buy green tea for nobody', 'unnamed'),
      ...['chat', 'group', 'unnamed'].map((key) => ended(key)),
    ]);
    const api = apiOf(subject);
    for (const key of ['chat', 'group', 'unnamed']) await api.extracted(sessionId(key));
    const profile = 'My name is Ann, a baker in Lyon';
    expect(await recall('ann', 'Buy green tea?')).toEqual([profile, 'I drink tea with milk', 'I ride a bicycle']);
    expect(await recall('ann', 'A baker? A bicycle?')).toEqual([profile, 'I ride a bicycle', 'I drink tea with milk']);
    expect(await recall('ann4', 'Buy green tea?')).toEqual(['My name is ann4', 'I buy green tea, says ann4']);
    expect(await recall('carol', 'Buy green tea?')).toEqual([]);
    const owners = await api.call('POST', '/search/find', {
      query: 'nobody',
      target_uri: `${await api.home()}/memories`,
      level: 2,
    });
    expect(owners.body.result.memories).toContainEqual(
      expect.objectContaining({ abstract: 'I buy green tea for nobody' }),
    );
  });

  test('the profile comes with the 10 nearest memories, however far it is from the query', async () => {
    const subject = await start();
    const { sync, recall, sessionId } = await connect(gateway, subject);
    const teas = Array.from({ length: 15 }, (_, index) => `I like tea number ${index}`);
    await sync([...['My name is Ann', ...teas].map((text) => said('ann', text)), ended()]);
    await apiOf(subject).extracted(sessionId());
    expect(await recall('ann', 'tea')).toEqual(['My name is Ann', ...Array(10).fill(expect.stringContaining('tea'))]);
  });

  test("any user id gets a memory of its own, and an event comes without the other speakers' words", async () => {
    const subject = await start();
    const { sync, recall, sessionId } = await connect(gateway, subject);
    const users = [
      'qq:7',
      '张三',
      'a@b.example',
      'Con',
      'Jr.',
      '..',
      '.path.ovlock',
      '.abstract.md',
      '__self',
      'u'.repeat(300),
    ];
    await sync([
      ...users.map((user, index) => said(user, `My name is number ${index}`)),
      said('qq:7', 'Yesterday we had a picnic'),
      ended(),
    ]);
    await apiOf(subject).extracted(sessionId());
    for (const [index, user] of users.entries())
      expect(await recall(user, 'Yesterday we had a picnic?'), user).toEqual([
        `My name is number ${index}`,
        'Yesterday we had a picnic',
      ]);
  });

  test("two tenants on one account do not get each other's memories", async () => {
    const subject = await start();
    const [first, second] = [await connect(gateway, subject), await connect(gateway, subject)];
    await first.sync([said('42', 'My name is Ann'), said('42', 'I like tea'), ended()]);
    await second.sync([said('42', 'My name is Bob'), said('42', 'I sell tea'), ended()]);
    for (const { sessionId } of [first, second]) await apiOf(subject).extracted(sessionId());
    expect(await first.recall('42', 'tea')).toEqual(['My name is Ann', 'I like tea']);
    expect(await second.recall('42', 'tea')).toEqual(['My name is Bob', 'I sell tea']);
  });
}
