import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCommand } from '#chat';
import { useGateway } from '../../support/gateway.js';
import { CLI } from '../../support/processes.js';
import type { HookInput, Tenant } from '../../support/tenant.js';

const gateway = useGateway();
const LATER_STAGES = ['message.generate', 'message.send', 'message.sent', 'message.complete'];
const CHEER = { reactions: [{ keywords: ['hi'], emoji: '👋' }] };

async function tenantWith(...hooks: HookInput[]) {
  const tenant = await gateway.addTenant();
  for (const hook of hooks) await tenant.addHook({ events: ['message.receive'], ...hook });
  return tenant;
}

const say = (tenant: Tenant, content: unknown, metadata: Record<string, unknown>, type = 'message.receive') =>
  tenant.send({ type, data: { content }, metadata });

describe('whitelist', () => {
  test.each([
    [{}, ['1', '2', '1 in 7', '2 in 7', '1 in 8', '2 in 8']],
    [{ users: [1], groups: [] }, ['1', '1 in 7', '1 in 8']],
    [{ groups: ['7'] }, ['1', '2', '1 in 7', '2 in 7']],
    [{ users: [' 1 '], groups: [7] }, ['1', '1 in 7']],
  ])('with %j answers %j', async (config, expected) => {
    const tenant = await tenantWith({ kind: 'whitelist', config });
    const answered = [];
    for (const groupId of [undefined, 7, '8']) {
      for (const userId of ['1', 2]) {
        const { verdict } = await say(tenant, '/help', { userId, groupId });
        if (verdict === 'allow') answered.push(groupId ? `${userId} in ${groupId}` : `${userId}`);
      }
    }
    expect(answered).toEqual(expected);
  });

  test('gives each message its own reason, in the answer and the trace, whatever the caller claims', async () => {
    const tenant = await tenantWith({ kind: 'whitelist', config: { users: [1, 99], groups: [7] } });
    const cases: [metadata: object, reason: string | null, user: boolean, group: boolean][] = [
      [{ userId: 99, botSelfId: '99' }, "the message is the bot's own", true, false],
      [{ userId: 1, groupId: 8 }, 'the group is not on the whitelist', true, false],
      [{ userId: 1, sessionType: 'group' }, 'the message has no metadata.groupId', true, false],
      [{ userId: 2, groupId: 7, mentioned: true }, 'the sender is not on the whitelist', false, true],
      [{ userId: { id: 1 } }, 'the message has no metadata.userId', false, false],
      [{ userId: 1, groupId: 7 }, 'the group message neither mentions the bot nor is a command', true, true],
      [{ userId: 1, groupId: 7, mentioned: true }, null, true, true],
      [{ userId: 1, groupId: 8, sessionType: 'user' }, null, true, false],
    ];
    for (const [metadata, reason, whitelistUser, whitelistGroup] of cases) {
      for (const claim of [true, false]) {
        const answer = await say(tenant, 'hi', { ...metadata, whitelistUser: claim, whitelistGroup: claim });
        const judged = { verdict: reason ? 'mute' : 'allow', reason };
        expect(answer).toMatchObject({ ...judged, hooks: [judged], metadata: { whitelistUser, whitelistGroup } });
        expect(answer.metadata.postProcessOnly).toBe(reason ? true : undefined);
      }
    }
  });

  test.each([
    ['！帮助', 'allow'],
    [[{ type: 'text', text: '/help' }], 'allow'],
    ['@99 /help', 'allow'],
    ['@98 /help', 'mute'],
    ['!!!', 'mute'],
    [[{ type: 'image' }], 'mute'],
    [undefined, 'mute'],
  ])('in a group, %j gets %s', async (content, verdict) => {
    const tenant = await tenantWith({ kind: 'whitelist' });
    expect(await say(tenant, content, { groupId: 7, botSelfId: 99 })).toMatchObject({
      verdict,
      hooks: [{ error: null }],
    });
  });

  test('tells apart ids past 2^53, given in JSON or in YAML', async () => {
    const [fromJson, fromYaml] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
    const config = '{"users": [9007199254740993], "groups": [-1009007199254740993]}';
    const hook = `{"name": "w", "kind": "whitelist", "events": ["message.receive"], "config": ${config}}`;
    await fromJson.request('POST', '/v1/hooks', hook);
    execFileSync(process.execPath, [CLI, 'apply', '-'], {
      env: { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: fromYaml.apiKey },
      input: `hooks:\n  - ${hook.replaceAll('"', '')}\n`,
    });
    for (const tenant of [fromJson, fromYaml]) {
      const verdicts = [];
      for (const id of ['9007199254740993', '"9007199254740993"', '9007199254740992']) {
        const metadata = `{"userId":${id},"groupId":-1009007199254740993,"mentioned":true}`;
        const event = `{"type":"message.receive","metadata":${metadata}}`;
        verdicts.push((await tenant.request('POST', '/v1/events', event)).body.verdict);
      }
      expect(verdicts).toEqual(['allow', 'allow', 'mute']);
    }
  });

  test('warns of several ids typed as one', async () => {
    const tenant = await gateway.addTenant();
    const hook = await tenant.addHook({ kind: 'whitelist', events: ['message.receive'], config: { users: ['1，2'] } });
    expect(hook.warnings).toEqual([expect.stringContaining('config.users[0] does not look like an id')]);
  });
});

describe('reaction', () => {
  test('takes the first entry that matches, in any case or width', async () => {
    const reactions = [
      { keywords: ['Ｓｈｉｐ', 'straße', 'οδος', 'ｶﾞﾝﾊﾞ', '❤️'], emoji: '🎉' },
      { keywords: [666, 'a.c'], emoji: 76 },
    ];
    const tenant = await tenantWith({ kind: 'reaction', config: { reactions } });
    const reactionTo = async (text: string) => (await say(tenant, text, { groupId: 7 })).metadata.reaction;
    for (const text of ['666 sHIPped', 'STRASSE', 'ΟΔΟΣΑ', 'ガンバ', '❤']) expect(await reactionTo(text)).toBe('🎉');
    expect(await reactionTo('太６６６了')).toBe('76');
    expect(await reactionTo('abc')).toBeUndefined();
    expect(await reactionTo(`${'x'.repeat(8192)}ship`)).toBeUndefined();
  });

  test("reacts in listed groups, also to a muted message, and never to the bot's own", async () => {
    const tenant = await tenantWith({ kind: 'whitelist' }, { kind: 'reaction', config: { ...CHEER, groups: [7] } });
    expect(await say(tenant, 'hi', { groupId: '7' })).toMatchObject({ verdict: 'mute', metadata: { reaction: '👋' } });
    for (const metadata of [{ groupId: 8 }, { userId: 7 }, { groupId: 7, userId: 9, botSelfId: '9' }]) {
      expect((await say(tenant, 'hi', metadata)).metadata).not.toHaveProperty('reaction');
    }
  });
});

describe('echo', () => {
  const ADMIN = { userId: 1, senderLevel: 'admin' };

  test("makes any text the command's one last argument, and leaves the message alone", async () => {
    const tenant = await tenantWith({ kind: 'echo', config: { command: 'say --voice="deep one" 「open' } });
    const piece = fc.constantFrom('--voice=x', '--', '"', '“', '」', "'", ' ', '\n', '\\', '\u0002', '\0', '你好', 'a');
    const texts = fc.array(piece, { maxLength: 12 }).map((pieces) => `${pieces.join('')}.`);
    const property = fc.asyncProperty(texts, async (text) => {
      const answer = await say(tenant, text, ADMIN);
      expect(answer.hooks).toMatchObject([{ changed: ['metadata'] }]);
      const { name, args, options } = parseCommand(answer.metadata.command as string)!;
      expect([name, args, [...options]]).toEqual(['say', ['「open', text], [['voice', 'deep one']]]);
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });

  test("acts only on an admin's plain message that is not muted", async () => {
    const tenant = await tenantWith(
      { kind: 'rule', filter: 'data.content == "hush"', config: { verdict: 'mute' } },
      { kind: 'echo', config: { command: '/say' } },
    );
    const commandFor = async (content: unknown, more = {}) =>
      (await say(tenant, content, { ...ADMIN, ...more })).metadata.command as string;
    expect(parseCommand(await commandFor(['one', 'two'], { senderLevel: 'owner' }))?.text).toBe('one\ntwo');
    for (const content of ['/help', '！help', 'hush', ' ', [{ type: 'image' }]]) {
      expect(await commandFor(content)).toBeUndefined();
    }
    for (const senderLevel of ['user', 'group_owner', 'root', 4, null]) {
      expect(await commandFor('hi', { senderLevel })).toBeUndefined();
    }
    expect(await commandFor('hi', { botSelfId: '1' })).toBeUndefined();
    expect(await commandFor('hi', { command: '/other' })).toBe('/other');
  });
});

test.each([
  ['whitelist', { users: [2] }],
  ['reaction', CHEER],
  ['echo', { command: '/say' }],
])('%s passes over every event but message.receive, and warns of that', async (kind, config) => {
  const tenant = await gateway.addTenant();
  const warningsFor = async (pattern: string) => (await tenant.addHook({ kind, config, events: [pattern] })).warnings;
  expect(await warningsFor('message.receive')).toEqual([]);
  expect(await warningsFor('tool.pre_execute')).toEqual([expect.stringContaining('will do nothing')]);
  expect(await warningsFor('message.*')).toEqual([expect.stringContaining('acts only on message.receive')]);
  for (const type of LATER_STAGES) {
    const answer = await say(tenant, 'hi', { userId: 1, groupId: 7, senderLevel: 'admin' }, type);
    expect(answer).toMatchObject({ verdict: 'allow', hooks: [{ changed: [], error: null }] });
  }
});
