import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { TEMPLATES } from '../../../apps/dashboard/src/pages/hooks/templates.js';
import { hasChromium, type Page, review, screenshots, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { query } from '../../support/postgres.js';
import { type Received, startReceiver } from '../../support/receiver.js';

const gateway = useGateway();
const dashboard = useDashboard(gateway);
const journey = test.skipIf(!hasChromium);

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last().click();
const follow = (page: Page, name: string | RegExp) =>
  page.getByRole('main').getByRole('link', { name, exact: true }).click();
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const shell = (command: string) => ({ type: 'tool.pre_execute', data: { toolName: 'Bash', toolInput: { command } } });
const verify = (secret: string, { body, headers }: Received) => new Webhook(secret).verify(body, headers as never);

async function takeSecret(page: Page) {
  const secret = await page.getByRole('group', { name: 'signing secret' }).innerText();
  await press(page, 'Done');
  return secret;
}

journey('a webhook is registered, fails, is mended and retried, paused, rotated, replayed and deleted', async () => {
  const tenant = await gateway.addTenant();
  const receiver = await startReceiver((_, { path }) => (path === '/ok' ? { body: '<b>thanks</b>' } : 500));
  const page = await dashboard.open('/hooks', tenant.apiKey);
  await sees(page, 'No hooks yet');
  await page.getByRole('link', { name: 'New hook' }).first().click();
  await sees(page, 'Audit webhook');
  await review(page, 'hooks-gallery');
  await follow(page, /^http Posts/);
  await field(page, 'Name').waitFor();
  await press(page, 'Create hook');
  await sees(page, 'This is required.');
  await field(page, 'Name').fill('orders');
  await field(page, 'URL').fill(`${receiver.url}/typo`);
  await page.getByRole('checkbox', { name: 'message.*' }).check();
  await field(page, 'Events').fill('order.*，sesion.end');
  await page.keyboard.press('Enter');
  await sees(page, 'did you mean "session.end"');
  await review(page, 'hooks-new');
  await press(page, 'Create hook');
  await page.getByRole('dialog').getByText('did you mean').waitFor();
  const secret = await takeSecret(page);
  await sees(page, 'No deliveries yet');
  const id = page.url().split('/').at(-1)!;
  expect((await tenant.hook(id)).events).toEqual(['message.*', 'order.*', 'sesion.end']);

  // One is given up, and the other's next try is an hour away.
  await tenant.changeHook(id, { retryDelaysMs: [] });
  await tenant.send({ type: 'order.paid' });
  await expect.poll(() => tenant.deliveries({ status: 'failed' })).toHaveLength(1);
  await tenant.changeHook(id, { retryDelaysMs: [3_600_000] });
  await tenant.send({ type: 'order.sent' });
  await expect.poll(async () => (await tenant.hook(id)).health.failures).toBe(2);
  await page.reload();
  await sees(page, /Every call has failed/);
  await sees(page, 'retrying');
  await review(page, 'hooks-failing');
  await follow(page, 'Mend it');
  await field(page, 'URL').fill(`${receiver.url}/ok`);
  await press(page, 'Remove sesion.end');
  await press(page, 'Save');
  await press(page, 'Retry failed');
  await sees(page, 'Retrying 2 deliveries');
  await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(2);
  expect(verify(secret, receiver.requests.at(-1)!)).toBeTruthy();

  await press(page, 'Rotate secret');
  await page.getByRole('switch', { name: 'End the old secret now' }).check();
  await press(page, 'Rotate');
  const rotated = await takeSecret(page);
  await follow(page, 'Test');
  await field(page, 'Data').fill('{"n": 9007199254740993}');
  await press(page, 'Send test event');
  await sees(page, '<b>thanks</b>');
  expect(receiver.requests.at(-1)!.body).toContain('9007199254740993');
  expect(verify(rotated, receiver.requests.at(-1)!)).toBeTruthy();
  expect(() => verify(secret, receiver.requests.at(-1)!)).toThrow('No matching signature');
  await review(page, 'hooks-test');

  await follow(page, 'Overview');
  await press(page, 'Pause');
  await sees(page, 'Hook paused');
  await press(page, 'Replay');
  await press(page, 'Replay');
  await sees(page, '2 deliveries are queued, but not sent while the hook is paused');
  await expect.poll(() => page.locator('dt:text-is("Backlog") + dd').innerText()).toBe('2');
  await press(page, 'Disable');
  await press(page, 'Disable');
  await expect.poll(() => tenant.hook(id)).toMatchObject({ enabled: false, paused: true });

  // A change of mode drops what the new mode would refuse.
  await follow(page, 'Edit');
  await page.getByRole('radio', { name: /^blocking/ }).check();
  await press(page, 'Save');
  await expect.poll(() => tenant.hook(id)).toMatchObject({ mode: 'blocking', paused: false, timeoutMs: 5000 });

  // An emptied field goes back to the default of the hook's mode.
  await tenant.changeHook(id, { timeoutMs: 700 });
  await page.goto(`/hooks/${id}/edit`);
  await page.getByText('More options').click();
  await field(page, 'Timeout').fill('');
  await press(page, 'Save');
  await expect.poll(() => tenant.hook(id)).toMatchObject({ timeoutMs: 5000 });
  await press(page, 'Delete');
  await press(page, 'Delete');
  await sees(page, 'No hooks yet');
});

journey('a policy starts as a template, is tried on past events, shadowed, and moved in the chain', async () => {
  const [tenant, { url }] = await Promise.all([gateway.addTenant(), startReceiver()]);
  await tenant.sendBatch(['ls', 'git push -f', 'echo "<img src=x>"'].map(shell));
  const page = await dashboard.open('/hooks/new?template=block-dangerous-commands', tenant.apiKey);
  await sees(page, 'Matches 1 of the last 3 events');
  await sees(page, '<img src=x>');
  const filter = await field(page, 'Filter').inputValue();
  await field(page, 'Filter').fill('data.toolName = "Bash"');
  await sees(page, /syntax error at line 1.*compare with ==/);
  await field(page, 'Filter').fill('data.toolName == "Bash"');
  await sees(page, 'Matches 3 of the last 3 events');
  await field(page, 'Filter').fill(filter);
  await sees(page, 'Matches 1 of the last 3 events');
  await review(page, 'hooks-template');
  await press(page, 'Backtest first');
  await press(page, 'Run backtest');
  await page.getByRole('button', { name: '1 Blocked' }).waitFor();
  await press(page, 'Close');
  await page.getByRole('switch', { name: 'Shadow' }).check();
  await press(page, 'Create hook');
  await sees(page, 'Judged by its filter now');
  await sees(page, 'Matches 1 of');
  await screenshots(page, 'hooks-blocking');
  expect((await tenant.send(shell('git push -f'))).verdict).toBe('allow');
  await press(page, 'Enforce');
  await sees(page, 'Its answers count now');
  expect((await tenant.send(shell('git push -f'))).verdict).toBe('block');
  await follow(page, 'Backtest');
  await press(page, 'Run backtest');
  await sees(page, 'Matched 3 of 5 events');
  await review(page, 'hooks-backtest');

  for (const name of ['second', 'third']) await tenant.addHook({ name, kind: 'rule', config: { context: name } });
  await tenant.addHook({ name: 'audit', url });
  const running = async () => (await tenant.send(shell('git push -f'))).hooks.map(({ name }) => name);
  await page.goto('/hooks/chain');
  await page.getByLabel('Event type').selectOption('tool.pre_execute');
  await page.getByRole('button', { name: 'Move block-dangerous-commands' }).focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  expect(await running()).toEqual(['block-dangerous-commands']);
  await review(page, 'hooks-chain');
  await press(page, 'Save order');
  await expect.poll(running).toEqual(['second', 'third', 'block-dangerous-commands']);
  await sees(page, 'Order saved');
  const handle = (name: string) => page.getByRole('button', { name: `Move ${name}` });
  await handle('third').dragTo(handle('second'), { targetPosition: { x: 5, y: 2 } });
  await press(page, 'Save order');
  await expect.poll(running).toEqual(['third', 'second', 'block-dangerous-commands']);

  const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
  const reader = await dashboard.open('/hooks', apiKey);
  await sees(reader, 'block-dangerous-commands');
  await review(reader, 'hooks-list');
  await reader.getByLabel('Kind').selectOption('rule');
  await reader.getByRole('searchbox').fill('THIRD');
  await expect.poll(() => reader.locator('tbody tr').count()).toBe(1);
  expect(reader.url()).toContain('?kind=rule&text=THIRD');
  await follow(reader, 'third');
  await sees(reader, 'Successes');
  expect(
    await reader
      .getByRole('main')
      .getByRole('button', { name: /^(?!Copy)/ })
      .count(),
  ).toBe(0);
});

journey('the form saves every template that needs nothing more just as it is written', async () => {
  const tenant = await gateway.addTenant();
  const page = await dashboard.open('/hooks', tenant.apiKey);
  for (const { title, hook } of TEMPLATES.filter((each) => ['rule', 'script', 'whitelist'].includes(each.hook.kind))) {
    await page.getByRole('link', { name: 'New hook' }).first().click();
    await page.getByRole('link', { name: title }).click();
    await field(page, 'Name').waitFor();
    await press(page, 'Create hook');
    await page.waitForURL(/hk_/);
    expect(await tenant.hook(page.url().split('/').at(-1)!)).toMatchObject(hook);
    await follow(page, 'Hooks');
  }
});

journey('the kinds that have no ready template are registered through their forms', async () => {
  const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn()]);
  await tenant.request('POST', '/v1/connections', model.connection('openai', 'models'));
  await tenant.request('POST', '/v1/connections', {
    name: 'memory',
    kind: 'openviking',
    baseUrl: (await startReceiver()).url,
  });
  await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'models', model: model.model });
  const page = await dashboard.open('/hooks', tenant.apiKey);
  const entries: Record<string, Record<string, string>> = {
    openviking: { Connection: 'memory' },
    prompt: { Connection: 'models', Model: model.model, Prompt: 'Sum up {{data.content}}' },
    agent: { Agent: 'helper', Task: 'File it.' },
    reaction: { Keywords: 'thanks', Emoji: '👍' },
    echo: { Command: '/help' },
    card: {},
  };
  for (const [kind, values] of Object.entries(entries)) {
    await page.goto(`/hooks/new?kind=${kind}`);
    await field(page, 'Name').fill(kind);
    if (kind === 'reaction') await press(page, 'Add to Reactions');
    if (kind === 'prompt' || kind === 'agent') await page.getByRole('radio', { name: /^async/ }).check();
    for (const [label, value] of Object.entries(values)) {
      if (['Connection', 'Agent'].includes(label)) await page.getByLabel(label, { exact: true }).selectOption(value);
      else await field(page, label).fill(value);
    }
    await page
      .getByRole('checkbox', { name: kind === 'card' ? 'message.send' : 'message.receive', exact: true })
      .check();
    await press(page, 'Create hook');
    await sees(page, 'Hook created');
  }
  const { items } = (await tenant.request('GET', '/v1/hooks')).body;
  expect(items.toReversed()).toMatchObject([
    { kind: 'openviking', ordered: true, config: { connection: 'memory' } },
    { kind: 'prompt', mode: 'async', timeoutMs: 120_000 },
    { kind: 'agent', config: { agent: 'helper', task: 'File it.' } },
    { kind: 'reaction', config: { reactions: [{ keywords: ['thanks'], emoji: '👍' }] } },
    { kind: 'echo', mode: 'blocking' },
    { kind: 'card', priority: 1_000_000, onFailure: 'allow' },
  ]);
});

journey("a guard's page shows what it matches, a filter that never can, and a test that it would not get", async () => {
  const tenant = await gateway.addTenant();
  await tenant.send(shell('ls'));
  const guard = { kind: 'rule', events: ['tool.pre_execute'], config: { block: true } };
  const { id } = await tenant.addHook({ ...guard, filter: 'metadata.plan != "enterprise"' });
  const page = await dashboard.open(`/hooks/${id}`, tenant.apiKey);
  await sees(page, 'Matches 1 of the last 1 event');
  await query(gateway.databaseUrl, `UPDATE hookline.hooks SET filter = 'data.toolname == "Bash"' WHERE id = $1`, [id]);
  await tenant.changeHook(id, { name: 'renamed' });
  await page.reload();
  await sees(page, 'did you mean data.toolName?');
  await screenshots(page, 'hooks-filter-warning');
  // The form is drawn from the API's document, and cannot be sent before that has come.
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/openapi.json', (route) => released.then(() => route.continue()));
  await follow(page, 'Test');
  await page.getByRole('button', { name: 'Send test event', disabled: true }).waitFor();
  release();
  await press(page, 'Send test event');
  await sees(page, 'The filter does not match this event');
  expect(await page.getByText('Verdict', { exact: true }).count()).toBe(0);
  await screenshots(page, 'hooks-test-mismatch');
});
