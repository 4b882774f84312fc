import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { Refusal } from '../../support/chat-stand-in.js';
import { hasChromium, type Page, review, screenshots, useDashboard } from '../../support/dashboard.js';
import { connectDevice } from '../../support/device.js';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { CLI } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { startReceiver } from '../../support/receiver.js';
import { startTelegram } from '../../support/telegram-stand-in.js';
import { rawRequest, type Tenant } from '../../support/tenant.js';

const run = promisify(execFile);
const see = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const rowsOf = (page: Page) => page.locator('tbody tr');
const post = async (tenant: Tenant, path: string, body: unknown) => {
  const answer = await tenant.request('POST', path, body);
  expect(answer.status, answer.text).toBeLessThan(300);
  return answer.body;
};

describe.skipIf(!hasChromium)('the dashboard says what is true', () => {
  const gateway = useGateway();
  const dashboard = useDashboard(gateway);
  const hookline = ({ apiKey }: Tenant, ...args: string[]) =>
    run(process.execPath, [CLI, ...args], { env: { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: apiKey, HOME: '/x' } });

  test("its export is the command's, and applying it changes nothing", async () => {
    const tenant = await gateway.addTenant();
    const config =
      '{"verdict":"block","reason":"${HOME} $$ $${A} ${","data":{"n":9007199254740993,"no":"no","z":"007"}}';
    await post(tenant, '/v1/hooks', `{"name":"1e3","kind":"rule","events":["a.b"],"config":${config}}`);
    const page = await dashboard.open('/settings', tenant.apiKey);
    for (const [name, flags] of [
      ['Download', ['--json']],
      ['As YAML', []],
    ] as const) {
      const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
      const file = await download.path();
      const [exported, applied] = await Promise.all([
        hookline(tenant, 'export', ...flags),
        hookline(tenant, 'apply', file, '--json'),
      ]);
      expect(JSON.parse(applied.stdout).items).toMatchObject([{ action: 'unchanged' }]);
      expect(readFileSync(file, 'utf8')).toBe(exported.stdout);
    }
    await screenshots(page, 'export');
  });

  test("in a group's session each message stays its sender's, and only Hookline can name a stage's message", async () => {
    const tenant = await gateway.addTenant();
    const events = ['message.generate'];
    await tenant.addHook({ kind: 'rule', events, config: { redact: [{ pattern: '4111-\\d+' }] } });
    const source = 'export default () => ({ metadata: { messageId: "same" } })';
    await tenant.addHook({ kind: 'script', mode: 'blocking', events: ['message.*'], config: { source } });
    const from = (senderName: string, content: string) => ({
      sessionKey: 'group',
      metadata: { senderName, userId: senderName },
      data: { role: 'user', content },
    });
    await tenant.send({ type: 'message.receive', ...from('ann', 'hello') });
    await tenant.send({ type: 'message.generate', ...from('bob', 'mine is 4111-1') });
    const { metadata } = from('eve', '');
    const message = await post(tenant, '/v1/messages', { sessionKey: 'group', metadata, content: 'and 4111-2' });
    const page = await dashboard.open('/sessions/group', tenant.apiKey);
    await expect
      .poll(() => page.locator('.moment').allInnerTexts())
      .toEqual([
        expect.stringMatching(/^ann.*hello/s),
        expect.stringMatching(/^bob.*mine is \[redacted\]/s),
        expect.stringMatching(/^eve.*and \[redacted\].*3 events/s),
      ]);
    await screenshots(page, 'group-session');
    const stored = (await tenant.request('GET', '/v1/sessions/group/events')).body.items;
    expect(stored.map(({ messageId }: any) => messageId)).toEqual([undefined, undefined, ...Array(3).fill(message.id)]);
    expect((await tenant.request('POST', '/v1/events', { type: 'a.b', messageId: message.id })).status).toBe(400);
  });

  test('the chat shows an approval as exactly as the inbox, and says when a decision came too late', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const input = { to: 'moc.\u202eevil\u200b\u3164\u{e0041}' };
    const model = await startModelStandIn(({ toolResults }) =>
      toolResults.length > 0 ? 'Done.' : { toolCalls: [{ name: 'refund', input }] },
    );
    await post(tenant, '/v1/connections', model.connection('anthropic', 'model'));
    await post(tenant, '/v1/tools', { name: 'refund', description: 'Pays.', url: receiver.url });
    await post(tenant, '/v1/agents', { name: 'clerk', connection: 'model', model: model.model, tools: ['refund'] });
    const config = { verdict: 'ask', reason: 'money\u202e' };
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config });
    const page = await dashboard.open('/agents/clerk', tenant.apiKey, { refusals: [409] });
    await page.getByLabel('Message', { exact: true }).fill('Refund me.');
    await page.keyboard.press('Enter');
    const exact = 'moc.\\u202eevil\\u200b\\u3164\\udb40\\udc41';
    expect(await page.getByRole('group', { name: 'what is to be approved' }).textContent()).toContain(exact);
    expect(await page.locator('.chat').textContent()).not.toContain('\u202e');
    await screenshots(page, 'chat-approval');

    const inbox = await dashboard.open('/approvals', tenant.apiKey);
    const row = await inbox.getByRole('list', { name: 'Waiting' }).getByRole('link').textContent();
    expect(row).toContain(`refund by clerk{"to":"${exact}"}money\\u202e`);
    await button(inbox, 'Approve').waitFor();
    await review(inbox, 'inbox');

    await page.route('**/decision', async (route) => {
      await post(tenant, new URL(route.request().url()).pathname, { approve: false });
      await see(page, 'Done.');
      await route.continue();
    });
    await button(page, 'Approve').click();
    await see(page, /Your decision came too late. Denied by/);
  });

  test('no list or payload lets a text reorder itself, and it is found as it is shown', async () => {
    const tenant = await gateway.addTenant();
    const data = { toolName: 'open', toolInput: { file: 'bill\u202efdp.exe' } };
    const { id } = await tenant.send({ type: 'tool.pre_execute', sessionKey: 'chat', data });
    const shown = 'bill\\u202efdp.exe';
    const page = await dashboard.open(`/events/${id}`, tenant.apiKey);
    await page.getByRole('group', { name: 'payload' }).getByText(shown).waitFor();
    for (const path of [`/events/${id}`, '/sessions/chat', `/events?text=${encodeURIComponent(shown)}`]) {
      await page.goto(path);
      await see(page, shown);
      expect(await page.locator('main').textContent(), path).not.toContain('\u202e');
    }
  });

  test('a rule that masks only the record, or after a block, is named', async () => {
    const tenant = await gateway.addTenant();
    await tenant.addHook({ kind: 'rule', priority: 1, filter: 'has(data.bad)', config: { verdict: 'block' } });
    await tenant.addHook({ name: 'no-cards', kind: 'rule', config: { redact: [{ pattern: '4111-\\d+' }] } });
    await tenant.addHook({
      name: 'no-mail',
      kind: 'rule',
      config: { redact: [{ preset: 'email', recordOnly: true }] },
    });
    const kept = await tenant.send({ sessionKey: 's', data: { content: 'ann@example.com' } });
    const blocked = await tenant.send({ sessionKey: 's', data: { content: '4111-1', bad: true } });
    const page = await dashboard.open(`/events/${kept.id}`, tenant.apiKey);
    await see(page, /Masked by no-mail\s*data.content/);
    await screenshots(page, 'event-masked');
    await page.goto(`/events/${blocked.id}`);
    await see(page, /Masked by no-cards\s*data.content/);
    await page.goto('/sessions/s');
    for (const name of ['no-mail', 'no-cards']) await see(page, `Masked by ${name}`);
  });

  test('a plan is confirmed, and a run stopped, by just the keys that may', async () => {
    const tenant = await gateway.addTenant();
    const plan = { goal: 'Refund\u202e it', steps: [{ title: 'Pay', description: 'With care.' }] };
    const model = await startModelStandIn(({ tools }) => (tools.includes('plan_update') ? 'Done.' : { json: plan }));
    await post(tenant, '/v1/connections', model.connection('anthropic', 'model'));
    // Its name is also the address of another page.
    const agent = await post(tenant, '/v1/agents', { name: 'runs', connection: 'model', model: model.model });
    const keyOf = async (name: string) => (await post(tenant, '/v1/keys', { name, scopes: ['read', 'events'] })).apiKey;
    const [owner, other] = [await keyOf('owner'), await keyOf('other')];
    const task = { agent: 'runs', input: 'Refund it.', mode: 'plan', sessionKey: 'chat' };
    const { id } = (await tenant.request('POST', '/v1/runs', task, { authorization: `Bearer ${owner}` })).body;

    const onlooker = await dashboard.open(`/agents/${agent.id}?session=chat`, other);
    await see(onlooker, 'Waiting for the plan');
    expect(await onlooker.getByRole('button', { name: /^(Confirm plan|Edit|Stop)$/ }).count()).toBe(0);
    await see(onlooker, 'Refund\\u202e it');

    const page = await dashboard.open(`/agents/runs/${id}`, owner, { refusals: [409] });
    await button(page, 'Stop run').waitFor();
    await page.route('**/plan', async (route) => {
      await post(tenant, `/v1/runs/${id}/plan`, {});
      await route.continue();
    });
    await button(page, 'Confirm plan').click();
    await see(page, 'Your confirmation came too late');
    await page.locator('.facts').getByRole('link', { name: 'runs', exact: true }).click();
    await page.getByRole('heading', { name: 'runs', exact: true }).waitFor();
  });

  test('an event with no delivery names the hook that is off, and so does the overview, with failing channels', async () => {
    const [tenant, { url }, telegram] = await Promise.all([gateway.addTenant(), startReceiver(), startTelegram()]);
    await tenant.addHook({ name: 'billing', url, enabled: false });
    const { id } = await tenant.send();
    const page = await dashboard.open(`/events/${id}`, tenant.apiKey);
    await see(page, 'billing is disabled.');
    await screenshots(page, 'event-undelivered');

    await addChannel(
      tenant,
      'telegram',
      { ...telegram.config, token: telegram.config.token.replace(/^\d/, '9') },
      { name: 'shop' },
    );
    await page.goto('/');
    await see(page, /1 hook is disabled.*billing/);
    await page.getByRole('table', { name: 'Failing channels' }).getByText('shop').waitFor();
    await review(page, 'overview-trouble');
    const doctor = await hookline(tenant, 'doctor').catch((error: { stdout: string }) => error);
    expect(doctor.stdout).toMatch(/problem +channels +"shop" is failing/);
    await tenant.request('PATCH', '/v1/settings', { hooksEnabled: false });
    await page.reload();
    await see(page, 'All hooks are off.');
  });

  test('a channel that is connected but cannot send is failing', async () => {
    const [tenant, telegram] = await Promise.all([gateway.addTenant(), startTelegram()]);
    const channel = await addChannel(tenant, 'telegram', { ...telegram.config, publicUrl: gateway.url });
    await channel.connected();
    telegram.before = (method) => {
      if (method === 'sendMessage') throw new Refusal(502, 'Bad Gateway');
    };
    await telegram.say({ text: '/help' });
    await expect.poll(channel.state).toMatchObject({ connected: true, failing: true });
    await rowsOf(await dashboard.open('/channels', tenant.apiKey))
      .getByText('failing')
      .waitFor();
  });

  test('a retry counts every delivery that it takes, and says when they only wait', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver(() => 500)]);
    const hook = await tenant.addHook({ url: receiver.url, retryDelaysMs: [3_600_000], ordered: true });
    await tenant.sendBatch(Array.from({ length: 90 }, (_, at) => ({ sessionKey: String(at % 15) })));
    // Only the first of each session is tried, and the others wait behind it.
    await expect.poll(async () => (await tenant.hook(hook.id)).health.failures).toBe(15);
    const page = await dashboard.open(`/hooks/${hook.id}`, tenant.apiKey);
    receiver.respond = () => 200;
    await button(page, 'Retry failed').click();
    await see(page, 'Retrying 90 deliveries');
    await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(90);

    receiver.respond = () => 500;
    await tenant.send();
    await expect.poll(() => tenant.deliveries({ status: 'pending' })).toMatchObject([{ attemptCount: 1 }]);
    await tenant.changeHook(hook.id, { paused: true });
    await page.reload();
    await rowsOf(page).first().getByText('paused').waitFor();
    await button(page, 'Retry failed').click();
    await see(page, '1 delivery is queued, but not sent while the hook is paused');
    await button(page, 'Retry').click();
    await see(page, 'It waits, because its hook is paused');
    await screenshots(page, 'retry-paused');
    expect((await hookline(tenant, 'deliveries', 'retry', '--all')).stdout).toBe('Queued 1 delivery.\n');
  });

  test('pairing announces only the device that used its code', async () => {
    const tenant = await gateway.addTenant();
    const pair = async (code: string, name: string) => {
      const { apiKey } = (await rawRequest(`${gateway.url}/v1/devices/pair`, 'POST', { code })).body;
      await connectDevice(gateway.url, apiKey, { name });
    };
    const page = await dashboard.open('/devices', tenant.apiKey);
    await button(page, 'Pair a device').click();
    await button(page, 'Get a code').click();
    const code = await page.locator('.pairing-code').innerText();
    await pair((await post(tenant, '/v1/devices/pairings', {})).code, 'theirs');
    // The second look has begun after that device came, and the first has been drawn.
    for (let looks = 0; looks < 2; looks++) await page.waitForResponse(/\/v1\/devices\?pairingId=/);
    expect(await page.getByText('is connected').count()).toBe(0);
    await pair(code, 'mine');
    await see(page, 'mine is connected');
  });

  test.skipIf(!hasProgram('curl'))(
    'the first steps stay until a delivery, and their command runs as shown',
    async () => {
      const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
      await tenant.addHook({ url: receiver.url, events: ['order.*'] });
      await tenant.send({ type: 'not.wanted' });
      const page = await dashboard.open('/', tenant.apiKey);
      await button(page, 'Make a key and fill it in').click();
      await see(page, 'The code has a new key');
      await review(page, 'first-steps');
      const command = await page.getByRole('group', { name: 'curl code' }).innerText();
      await run('sh', ['-c', command], { env: { PATH: process.env.PATH } });
      await see(page, 'It has arrived');
      expect(receiver.events()).toMatchObject([{ type: 'order.test' }]);
    },
  );

  test('a link to a session opens that session, whatever its key', async () => {
    const tenant = await gateway.addTenant();
    const keys = ['a/b', 'a%2Fb', 'a%252Fb/c', '100%', 'a?b#c', ' a\\b+ ', '%2E%2E', '张三.js'];
    const events = await tenant.sendBatch(keys.map((sessionKey) => ({ sessionKey })));
    const page = await dashboard.open('/', tenant.apiKey);
    const shownKey = () => page.locator('dt:text-is("Key") + dd code').textContent();
    for (const [at, key] of keys.entries()) {
      await page.goto(`/events/${events[at]!.id}`);
      const link = page.locator('.facts a[href*="/sessions/"]');
      await link.click();
      expect(await shownKey()).toBe(key);
    }
    await page.goto('/sessions/a%252Fb');
    expect(await shownKey()).toBe('a%2Fb');
  });

  test('a type is found by its start, and events, sessions and memories by the text that lists show', async () => {
    const [tenant, telegram] = await Promise.all([gateway.addTenant(), startTelegram()]);
    const channel = await addChannel(tenant, 'telegram', telegram.config, { name: 'shop' });
    await tenant.sendBatch([
      { type: 'order.item.added', data: { content: ['two\n\nlines', { type: 'image' }] } },
      { type: 'order.item', sessionKey: `${channel.id}:user:42` },
      { type: 'order.paid', data: { content: 'long '.repeat(100) } },
      { type: 'tool.pre_execute', data: { toolName: 'refund', toolInput: { amount: 5 } } },
    ]);
    const page = await dashboard.open('/events?type=order.item', tenant.apiKey);
    await expect.poll(() => rowsOf(page).count()).toBe(2);
    await tenant.sendBatch([{ type: 'order.other' }, { type: 'order.item.removed' }]);
    await expect
      .poll(() => page.locator('.event-line code').allInnerTexts())
      .toEqual(['order.item.removed', 'order.item', 'order.item.added']);

    await page.goto('/events');
    await see(page, 'shop · user 42');
    const shown = (await page.locator('.event-line .muted, td[data-title=Session]').allTextContents()).filter(Boolean);
    expect(shown).toHaveLength(4);
    for (const text of [...shown, 'order.paid']) {
      const { items } = (await tenant.request('GET', `/v1/events?text=${encodeURIComponent(text)}`)).body;
      expect(items, text).toHaveLength(1);
    }
    await page.getByLabel('Session key').fill('shop · user 42');
    await expect.poll(() => rowsOf(page).allInnerTexts()).toEqual([expect.stringContaining('order.item')]);
    await page.goto(`/sessions?text=${encodeURIComponent('Shop · user 4')}`);
    await rowsOf(page).getByText('shop · user 42').waitFor();

    for (const text of ['Lives in München', 'Likes tea']) await post(tenant, '/v1/memories', { userId: 'ann', text });
    for (const filters of ['userId=ann&query=Münch', 'query=munch']) {
      await page.goto(`/agents/memories?${filters}`);
      await expect.poll(() => page.locator('.memories p').allInnerTexts()).toEqual(['Lives in München']);
    }
  });
});
