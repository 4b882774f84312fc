import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { startReceiver } from '../../support/receiver.js';
import type { Tenant } from '../../support/tenant.js';

const gateway = useGateway();
const MEMBER = { userId: 7, groupId: 100, senderRole: 'member' };
const text = (name: string, more: object = {}) => ({ name, kind: 'text', config: { text: `${name} ran` }, ...more });

async function post(tenant: Tenant, path: string, body: object, apiKey = tenant.apiKey) {
  const answer = await tenant.request('POST', path, body, { authorization: `Bearer ${apiKey}` });
  expect(answer.status, answer.text).toBeLessThan(300);
  return answer.body;
}

async function botWith(...commands: object[]) {
  const tenant = await gateway.addTenant();
  const add = (command: object) => post(tenant, '/v1/commands', command);
  for (const command of commands) await add(command);
  const reply = async (content: string, metadata: object = { userId: 7 }, apiKey?: string) =>
    (await post(tenant, '/v1/messages', { sessionKey: 'chat', content, metadata }, apiKey)).reply;
  const say = async (...message: Parameters<typeof reply>): Promise<string | undefined> =>
    (await reply(...message))?.text;
  return { tenant, add, reply, say };
}

describe('defining a command', () => {
  test.each([
    [text('/hi'), 'name must be written without its /'],
    [text('two words'), 'name must start with a letter'],
    [text('ＨＥＬＰ'), 'built-in'],
    [text('hi', { aliases: ['HI'] }), 'aliases[0] repeats'],
    [text('hi', { config: { text: '{{city}}' } }), 'unknown placeholder {{city}}'],
    [text('hi', { config: { txt: 'x' } }), 'did you mean'],
    [{ name: 'hi', kind: 'script', config: { source: 'export default (' } }, 'config.source'],
    [{ name: 'hi', kind: 'http', config: { url: 'not a url' } }, 'config.url'],
    [{ name: 'hi', kind: 'agent', config: { agent: 'nobody' } }, 'names no agent'],
    [{ name: 'hi', kind: 'speech', config: { connection: 'none', model: 'm', voice: 'v' } }, 'names no connection'],
  ])('%j is refused', async (command, cause) => {
    const { status, body } = await (await gateway.addTenant()).request('POST', '/v1/commands', command);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)]);
  });

  test('a name is taken in any case or width, also by an alias', async () => {
    const { tenant } = await botWith(text('Weather', { aliases: ['w'] }), text('time'));
    expect((await tenant.request('POST', '/v1/commands', text('ｗｅａｔｈｅｒ'))).status).toBe(409);
    expect((await tenant.request('PATCH', '/v1/commands/TIME', { aliases: ['W'] })).body.detail).toContain('"Weather"');
    expect((await tenant.request('PATCH', '/v1/commands/weather', { name: 'weather' })).body.name).toBe('weather');
  });

  test('a manifest makes commands with what they name, keeps that from going, and survives its export', async () => {
    const { tenant } = await botWith();
    const [model, receiver] = [await startModelStandIn(), await startReceiver()];
    const commands = [
      { name: 'ask', aliases: ['q'], kind: 'agent', config: { agent: 'clerk' } },
      { name: 'say', kind: 'speech', config: { connection: 'voice', model: model.model, voice: 'nova' } },
      { name: 'call', kind: 'http', config: { url: receiver.url, headers: { 'x-key': 'sesame' } } },
    ];
    const made = await post(tenant, '/v1/manifest', {
      connections: [model.connection('openai'), model.connection('openai', 'voice')],
      agents: [{ name: 'clerk', connection: 'openai', model: model.model }],
      commands,
    });
    expect(JSON.stringify(made)).toContain('whsec_');
    const voice = made.items.find(({ name }: any) => name === 'voice');
    for (const path of ['/v1/agents/clerk', `/v1/connections/${voice.id}`])
      expect((await tenant.request('DELETE', path)).body.detail).toMatch(/^command "(ask|say)" uses/);
    expect((await tenant.request('POST', '/v1/manifest?prune=true', { agents: [] })).body.detail).toContain(
      '"ask" uses',
    );

    const exported = await tenant.request('GET', '/v1/manifest');
    expect(exported.text).not.toMatch(/sesame|whsec_/);
    const again = await post(tenant, '/v1/manifest', { commands: exported.body.commands });
    expect(again.items.map(({ action }: any) => action)).toEqual(['unchanged', 'unchanged', 'unchanged']);

    const taker = text('quote', { aliases: ['q'] });
    expect((await tenant.request('POST', '/v1/manifest', { commands: [taker] })).body.detail).toContain(
      'answers to /q',
    );
    await post(tenant, '/v1/manifest', { commands: [taker, { ...commands[0], aliases: [] }] });
  });
});

describe('running a command', () => {
  test('text is filled in, whichever name and keyboard are used', async () => {
    const config = { text: '{{1}}: {{--days|1}}' };
    const { reply, say } = await botWith(text('Weather', { aliases: ['天气'], usage: '<city>', config }));
    expect(await reply('/weather "New York"')).toMatchObject({ text: 'New York: 1', source: 'command' });
    expect(await say('！天气　“北 京”　－－days＝3')).toBe('北 京: 3');
    expect(await say('/weather')).toBe('Something is missing.\nUsage: /Weather <city>');
  });

  test("levels come from the group's roles and the bot's settings, and help shows only what one may run", async () => {
    const { tenant, say } = await botWith(
      text('kick', { level: 'group_admin' }),
      text('quit', { level: 'admin' }),
      text('off', { enabled: false }),
    );
    await tenant.request('PATCH', '/v1/settings', { botAdmins: [1] });
    expect(await say('/kick', MEMBER)).toContain('You may not run /kick');
    expect(await say('/kick', { ...MEMBER, senderRole: 'admin' })).toBe('kick ran');
    expect(await say('/quit', { ...MEMBER, senderRole: 'owner' })).toContain('You may not');
    expect(await say('/quit', { userId: '1' })).toBe('quit ran');
    expect((await say('/help', MEMBER))?.match(/^\/\w+/gm)).toEqual(['/help']);
    expect((await say('/help', { userId: 1 }))?.match(/^\/\w+/gm)?.join(' ')).toBe(
      '/help /reset /stop /approve /deny /kick /quit',
    );
    expect(await say('/help /reset')).toBe('/reset\nStart the conversation afresh.');
    expect(await say('/reset', MEMBER)).toContain('You may not');
    expect([await say('/reset'), await say('/stop')]).toEqual([
      'The conversation starts afresh.',
      'Nothing is running.',
    ]);
  });

  test('an unknown one gets a suggestion, but in a group only when the bot was addressed', async () => {
    const { say } = await botWith(text('weather'), text('secrets', { level: 'owner' }));
    expect(await say('/waether')).toBe('There is no command /waether. Did you mean /weather?');
    expect(await say('/secret')).not.toContain('/secrets');
    expect(await say('/waether', MEMBER)).toBeUndefined();
    expect(await say('/waether', { ...MEMBER, mentioned: true })).toContain('Did you mean');
    expect(await say('/usr/bin')).toBeUndefined();
  });

  test('a script answers, and its failure stays out of the chat', async () => {
    const source = `export default ({ args, options, level }) => {
      if (options.fail) throw new Error('inner detail');
      return level + ' ' + args.reduce((sum, each) => sum + Number(each), 0);
    }`;
    const { reply, say } = await botWith({ name: 'sum', kind: 'script', config: { source } });
    expect(await say('/sum 1 2 -4')).toBe('user -1');
    expect(await reply('/sum --fail')).toMatchObject({
      text: '/sum failed. Try again later.',
      metadata: { error: expect.stringContaining('inner detail') },
    });
  });

  test('an HTTP call is signed, made once, and shows no secret', async () => {
    const receiver = await startReceiver(({ args: [how] }, { headers }) => {
      const echo = `saw ${headers.authorization}`;
      return (
        { plain: { body: echo }, json: { body: { text: echo } }, empty: 204 }[how as string] ?? {
          status: 500,
          body: echo,
        }
      );
    });
    const { tenant, add, reply, say } = await botWith();
    const config = { url: receiver.url, headers: { Authorization: 'Bearer sesame-123' } };
    const { secret } = await add({ name: 'deploy', kind: 'http', config });
    const changed = await tenant.request('PATCH', '/v1/commands/deploy', { config: { timeoutMs: 20_000 } });
    expect(changed.text).not.toMatch(/sesame|whsec_/);
    expect([await say('/deploy plain'), await say('/deploy json')]).toEqual(['saw [hidden]', 'saw [hidden]']);
    expect(await say('/deploy empty')).toBeUndefined();
    expect(await reply('/deploy broken --to=eu')).toMatchObject({ metadata: { error: 'the endpoint answered 500' } });
    expect(receiver.requests).toHaveLength(4);
    const { body, headers } = receiver.requests[3]!;
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toMatchObject({
      id: headers['webhook-id'],
      command: 'deploy',
      options: { to: 'eu' },
      sessionKey: 'chat',
    });
  });

  test('an agent is asked, and speech is carried in the reply while it fits', async () => {
    const { tenant, add, reply, say } = await botWith();
    const model = await startModelStandIn('Bonjour');
    await post(tenant, '/v1/connections', model.connection('openai'));
    await post(tenant, '/v1/agents', { name: 'clerk', connection: 'openai', model: model.model });
    await add({ name: 'fr', kind: 'agent', config: { agent: 'clerk', input: 'In French: {{text}}' } });
    expect(await say('/fr good day')).toBe('Bonjour');
    expect(JSON.stringify(model.requests[0]!.body)).toContain('In French: good day');

    await add({ name: 'say', kind: 'speech', config: { connection: 'openai', model: model.model, voice: 'nova' } });
    model.speak = ({ input }) => Buffer.alloc(Number(input), 0xff);
    const { metadata } = await reply('/say 730000');
    expect([metadata.audioType, Buffer.from(metadata.audio, 'base64').length]).toEqual(['audio/mpeg', 730_000]);
    expect(await say('/say 800000')).toContain('too long to send as speech');
    expect(model.refusals).toEqual([]);
  });
});

describe('approving from a chat', () => {
  async function botThatAsks() {
    const bot = await botWith();
    await bot.tenant.addHook({ kind: 'rule', events: ['money.send'], config: { verdict: 'ask', reason: 'it costs' } });
    return {
      ...bot,
      ask: async (sessionKey = 'chat') => (await bot.tenant.send({ type: 'money.send', sessionKey })).approvalId!,
      approval: async (id: string) => (await bot.tenant.request('GET', `/v1/approvals/${id}`)).body,
    };
  }

  test.each([false, true])(
    "does not record a decider's id that a rule redacts (recordOnly: %s)",
    async (recordOnly) => {
      const { tenant, ask, approval, say } = await botThatAsks();
      await tenant.request('PATCH', '/v1/settings', { botAdmins: [7] });
      await tenant.addHook({ kind: 'rule', config: { redact: [{ pattern: '^7$', replacement: '[id]', recordOnly }] } });
      const id = await ask();
      await say('/approve');
      expect(await approval(id)).toMatchObject({ status: 'approved', decidedBy: { name: '[id] via first key' } });
    },
  );

  test('shows a reason with nothing hidden, and on one line', async () => {
    const { tenant, say } = await botThatAsks();
    await tenant.request('PATCH', '/v1/settings', { botAdmins: [7] });
    await tenant.addHook({ kind: 'rule', events: ['a.b'], config: { verdict: 'ask', reason: 'pay \u202e01\nmore' } });
    const { approvalId } = await tenant.send({ type: 'a.b', sessionKey: 'chat' });
    expect(await say('/deny')).toBe(`Denied ${approvalId}: pay \\u202e01 more`);
  });

  test("takes the session's only approval, or the one named, and records who decided", async () => {
    const { tenant, ask, approval, say } = await botThatAsks();
    await tenant.request('PATCH', '/v1/settings', { botAdmins: [7] });
    await ask('elsewhere');
    expect(await say('/approve')).toBe('Nothing here is waiting for approval.');
    const [first, second] = [await ask(), await ask()];
    expect(await say('/approve')).toMatch(new RegExp(`^Say which.*${first}: it costs\n${second}: it costs$`, 's'));
    expect(await say('/approve apr_slip')).toBe('There is no such approval here.');
    expect(await say(`/deny ${first} too dear`)).toBe(`Denied ${first}: it costs`);
    expect(await approval(first)).toMatchObject({
      status: 'denied',
      reason: 'too dear',
      decidedBy: { name: '7 via first key' },
    });
    expect(await say(`/approve ${first}`)).toBe(`${first} was already denied.`);
    await say('！approve');
    expect((await approval(second)).status).toBe('approved');
  });

  test('needs a key that may approve, and a listed admin or owner', async () => {
    const { tenant, ask, approval, say } = await botThatAsks();
    const id = await ask();
    const { apiKey } = await post(tenant, '/v1/keys', { name: 'bot', scopes: ['events'] });
    for (const line of ['/approve', '/deny']) {
      for (const sender of [{}, { userId: 1, senderLevel: 'owner' }])
        expect(await say(line, sender)).toContain('You may not');
    }
    await tenant.request('PATCH', '/v1/settings', { botOwners: ['1'] });
    expect(await say('/approve', { userId: 1 }, apiKey)).toContain('You may not');
    expect(await say('/approve', { ...MEMBER, senderRole: 'owner' })).toContain('You may not');
    expect((await approval(id)).status).toBe('pending');
    expect(await say('/approve', { userId: 1 })).toContain('Approved');
  });

  test.each([
    ['supplies the line', 'hello', 1, { metadata: { command: '/approve' } }],
    ['rewrites the text', '/deny', 1, { data: { role: 'user', content: '/approve' } }],
    ['changes the sender', '/approve', 7, { metadata: { userId: 1 } }],
  ])('does not count when a hook %s', async (_, line, userId, config) => {
    const { tenant, ask, approval, say } = await botThatAsks();
    await tenant.request('PATCH', '/v1/settings', { botAdmins: [1] });
    const source = `export default () => (${JSON.stringify(config)})`;
    await tenant.addHook({ kind: 'script', mode: 'blocking', events: ['message.receive'], config: { source } });
    const id = await ask();
    expect(await say(line, { userId })).toMatch(/only as its sender typed it|You may not/);
    expect((await approval(id)).status).toBe('pending');
  });
});
