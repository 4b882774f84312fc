import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { hasChromium, type Page, review, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';
import { PROTOCOLS, startModelStandIn } from '../../support/model-stand-in.js';
import { startReceiver } from '../../support/receiver.js';
import { startTelegram } from '../../support/telegram-stand-in.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway();
const dashboard = useDashboard(gateway);

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });
const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click();
const follow = (page: Page, name: string) => page.getByRole('main').getByRole('link', { name, exact: true }).click();

async function fill(page: Page, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
}

/** Presses a dialog's button, and waits until that dialog is gone. */
async function finish(page: Page, name: string) {
  const button = page.getByRole('dialog').getByRole('button', { name, exact: true });
  await button.click();
  await button.waitFor({ state: 'detached' });
}

describe.skipIf(!hasChromium)('the dashboard', () => {
  test('a connection is made, tested, edited and deleted, and a tool reaches the catalog', async () => {
    const [tenant, model, receiver] = await Promise.all([gateway.addTenant(), startModelStandIn(), startReceiver()]);
    const page = await dashboard.open('/connections', tenant.apiKey, { refusals: [400] });
    await page.getByText('No connections yet').waitFor();
    await press(page, 'New connection');
    await field(page, 'Kind').selectOption('mcp');
    await page.getByText('More options').click();
    await fill(page, { 'Time limit of a tool call': '20 min' });
    // The API would refuse that limit for this kind.
    await field(page, 'Kind').selectOption('anthropic');
    await field(page, 'Time limit of a tool call').waitFor({ state: 'detached' });
    await press(page, 'Create');
    await page.getByText('This is required.').waitFor();
    await fill(page, { Name: 'claude', 'Base URL': 'not an address', 'API key': model.apiKey! });
    await press(page, 'Add to Headers');
    await fill(page, { 'Headers: name 1': 'x-team', 'Headers: value 1': 'blue' });
    await press(page, 'Create');
    await page.getByText('Base URL cannot be used').waitFor();
    expect(await field(page, 'Base URL').getAttribute('aria-invalid')).toBe('true');
    await review(page, 'connection-form');
    await fill(page, { 'Base URL': model.url });
    await finish(page, 'Create');

    await press(row(page, 'claude'), 'Edit');
    expect(await field(page, 'API key').inputValue()).toBe('');
    await fill(page, { Name: 'main-model' });
    const patch = page.waitForRequest((request) => request.method() === 'PATCH');
    await finish(page, 'Save');
    expect((await patch).postData()).toBe('{"name":"main-model"}');
    await press(row(page, 'main-model'), 'Test');
    await page.getByText('main-model works').waitFor();
    await finish(page, 'Close');
    await review(page, 'connections');
    await press(row(page, 'main-model'), 'Delete');
    await finish(page, 'Delete');
    await page.getByText('No connections yet').waitFor();

    await follow(page, 'HTTP tools');
    await press(page, 'New tool');
    const schema = '{"type":"object","properties":{"id":{"type":"integer","maximum":9007199254740993}}}';
    await fill(page, {
      Name: 'find_order',
      Description: 'Finds an <b>order</b>.',
      URL: receiver.url,
      'Input schema': schema,
    });
    await page.getByText('More options').click();
    await fill(page, { Timeout: '１０ s' });
    await finish(page, 'Create');
    expect(await field(page, 'signing secret').innerText()).toMatch(/^whsec_/);
    await finish(page, 'Done');
    const tool = await tenant.request('GET', '/v1/tools/find_order');
    expect(tool.text).toContain('9007199254740993');
    expect(tool.body.timeoutMs).toBe(10_000);
    await review(page, 'tools');
    await follow(page, 'Tool catalog');
    await row(page, 'Finds an <b>order</b>.').waitFor();
    await review(page, 'catalog');
    await field(page, 'Source').selectOption('http');
    await expect.poll(() => page.getByRole('row').count()).toBe(2);
  });

  test("a command and a channel are set up, and the channel's page shows its own traffic", async () => {
    const [tenant, telegram, model] = await Promise.all([gateway.addTenant(), startTelegram(), startModelStandIn()]);
    for (const kind of PROTOCOLS) await tenant.request('POST', '/v1/connections', model.connection(kind));
    await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'openai', model: 'stand-in-model' });
    const page = await dashboard.open('/channels/commands', tenant.apiKey);
    await row(page, '/reset').getByText('Group admin').waitFor();
    await press(page, 'New command');
    await field(page, 'Kind').selectOption('speech');
    await expect
      .poll(() => field(page, 'Connection').locator('option').allTextContents())
      .toEqual(['Choose…', 'openai']);
    await fill(page, { Name: 'hi', Voice: 'of another kind' });
    await field(page, 'Kind').selectOption('text');
    await fill(page, { Text: 'Hello, {{1|stranger}}!', Description: 'Greets you.' });
    await review(page, 'command-form');
    await finish(page, 'Create');
    await row(page, 'Greets you.').waitFor();
    await review(page, 'commands');

    await follow(page, 'Channels');
    await press(page, 'New channel');
    await field(page, 'Platform').selectOption('telegram');
    await field(page, 'Agent').selectOption('helper');
    await page.getByText('More options').click();
    await fill(page, {
      Name: 'support',
      Token: telegram.token,
      'Base URL': telegram.url,
      Owners: '９００７１９９２５４７４０９９３，7',
    });
    await review(page, 'channel-form');
    await finish(page, 'Create');
    await page.getByText('9007199254740993, 7').waitFor();
    await page.getByRole('link', { name: 'helper' }).waitFor();
    await tenant.request('POST', '/v1/messages', { sessionKey: 'web:user:1', content: '/hi' });
    await telegram.say({ text: '/hi Ada', user: '42' });
    await expect.poll(telegram.texts).toEqual(['Hello, Ada!']);
    await press(page, 'Test');
    await page.getByText('support works').waitFor();
    await finish(page, 'Close');
    await row(page, 'delivered').waitFor();
    const chats = page.getByRole('table', { name: 'Recent messages' }).getByRole('link');
    await expect.poll(() => chats.allInnerTexts()).toEqual(['user 42']);
    await review(page, 'channel');
    await press(page, 'Delete');
    await finish(page, 'Delete');
    await page.getByText('No channels yet').waitFor();

    const qq = await addChannel(tenant, 'onebot', { accessToken: 'a-token' }, { name: 'qq' });
    await page.reload();
    await row(page, 'waiting').waitFor();
    await review(page, 'channels');
    await follow(page, 'qq');
    expect(await field(page, 'address').innerText()).toBe(gateway.url.replace('http', 'ws') + qq.reportPath);
    await press(page, 'Disable');
    await finish(page, 'Disable');
    await page.getByText('disabled', { exact: true }).waitFor();
    await review(page, 'channel-socket');
  });

  test('settings are changed and logged, and a key that only reads sees no button until it is revoked', async () => {
    const tenant = await gateway.addTenant();
    const settings = async () => (await tenant.request('GET', '/v1/settings')).body;
    const { retentionDays } = await settings();
    const page = await dashboard.open('/settings', tenant.apiKey);
    await fill(page, { 'Retention in days': '７', 'Daily token budget': '2,000,000', 'Bot admins': '42, 43' });
    await press(page, 'Save');
    await finish(page, 'Erase and save');
    await expect.poll(() => field(page, 'Retention in days').inputValue()).toBe('7');
    expect(await settings()).toMatchObject({ retentionDays: 7, dailyTokenBudget: 2_000_000, botAdmins: ['42', '43'] });
    await fill(page, { 'Retention in days': '', 'Daily token budget': '' });
    await press(page, 'Save');
    await finish(page, 'Use the default');
    await expect.poll(() => field(page, 'Retention in days').inputValue()).toBe(String(retentionDays));
    await press(page, 'Turn off');
    await finish(page, 'Turn off');
    expect(await settings()).toMatchObject({ hooksEnabled: false, dailyTokenBudget: null });
    await review(page, 'settings');

    await tenant.request('POST', '/v1/commands', { name: 'hi', kind: 'text', config: { text: 'Hi.' } });
    const download = page.waitForEvent('download');
    await press(page, 'Download');
    const exported = JSON.parse(readFileSync(await (await download).path(), 'utf8'));
    expect(exported).toEqual((await tenant.request('GET', '/v1/manifest')).body);

    await follow(page, 'Keys');
    await press(page, 'New key');
    await fill(page, { Name: 'viewer' });
    await page.getByLabel('read: see everything').check();
    for (const scope of ['proxy: call models', 'adapter: ask the hooks']) await page.getByLabel(scope).waitFor();
    await review(page, 'key-form');
    await finish(page, 'Create');
    const key = await field(page, 'key').innerText();
    await finish(page, 'Done');
    expect(await page.content()).not.toContain(key);
    await review(page, 'keys');

    const viewer = await dashboard.open('/settings', key);
    for (const [path, text] of Object.entries({
      '/settings': '42, 43',
      '/settings/keys': 'viewer',
      '/channels/commands': '/hi',
    })) {
      await viewer.goto(path);
      await viewer.getByRole('main').getByText(text, { exact: true }).waitFor();
      expect(await viewer.getByRole('button', { name: /^(Add|Edit|Delete|Revoke|Save|Turn)/ }).count()).toBe(0);
    }
    await viewer.close();

    await press(row(page, 'viewer'), 'Revoke');
    await finish(page, 'Revoke');
    const refused = await rawRequest(`${gateway.url}/v1/settings`, 'GET', undefined, {
      authorization: `Bearer ${key}`,
    });
    expect(refused.status).toBe(401);
    await follow(page, 'Changes');
    await row(page, 'Key viewer').getByText('deleted').waitFor();
    await row(page, 'hooksEnabled').waitFor();
    await review(page, 'changes');
  });
});

// The forms find a kind's config by its place in the list.
test.each(['CreateHook', 'CreateChannel', 'CreateCommand'])(
  '%s lists configs in the order of its kinds',
  async (name) => {
    const { kind, config } = (await rawRequest(`${gateway.url}/openapi.json`, 'GET')).body.components.schemas[name]
      .properties;
    const names = config.anyOf.map(({ $ref }: { $ref: string }) => $ref.split('/').pop()!.toLowerCase());
    expect(names).toEqual(kind.enum.map((each: string) => expect.stringMatching(`^${each}`)));
  },
);
