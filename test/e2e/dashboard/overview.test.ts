import { expect, test } from 'vitest';
import { avoidEndOfHour } from '../../support/clock.js';
import { hasChromium, review, screenshots, useDashboard } from '../../support/dashboard.js';
import { connectDevice } from '../../support/device.js';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway();
const dashboard = useDashboard(gateway);
const journey = test.skipIf(!hasChromium);

journey('the first steps tick themselves off, and the overview then shows trouble before charts', async () => {
  const tenant = await gateway.addTenant();
  const page = await dashboard.open('/', tenant.apiKey);
  await page.getByText('hookline demo').waitFor();
  await review(page, 'overview-empty');
  await tenant.addHook({ url: (await startReceiver()).url });
  await page.getByRole('heading', { name: /Register a hook ?: done/ }).waitFor();
  await tenant.send();
  await page.getByRole('heading', { name: /See it arrive ?: done/ }).waitFor();

  await tenant.addHook({ name: 'billing', url: (await startReceiver(() => 500)).url, events: ['order.paid'] });
  await tenant.addHook({
    kind: 'rule',
    events: ['order.refund'],
    config: { verdict: 'ask', reason: 'A large refund' },
  });
  await tenant.addHook({ kind: 'rule', events: ['order.spam'], config: { verdict: 'block' } });
  // The earlier hours are made from the latest, which must hold these events.
  await avoidEndOfHour();
  await tenant.sendBatch([{ type: 'order.paid' }, { type: 'order.refund' }, { type: 'order.spam' }]);
  await expect
    .poll(async () => (await tenant.request('GET', '/v1/stats')).body)
    .toMatchObject({ total: { events: 4, failedAttempts: 1 }, failingHooks: [{ name: 'billing' }] });
  // Earlier hours, each a multiple of the latest.
  await query(
    gateway.databaseUrl,
    `INSERT INTO hookline.stat_buckets (tenant_id, seconds, slot, starts, counts, backlog)
     SELECT tenant_id, seconds, (slot - ago + 720) % 720, starts - ago * 3600,
       ARRAY(SELECT count * (10 + ago * 7 % 23) FROM unnest(counts) AS count), ago % 5
     FROM (SELECT * FROM hookline.stat_buckets WHERE tenant_id = $1 AND seconds = 3600 ORDER BY starts DESC LIMIT 1) b,
       generate_series(2, 100) AS ago`,
    [tenant.id],
  );
  await page.reload();
  await page.getByRole('link', { name: /^Events 4 1 blocked/ }).waitFor();
  await page.getByRole('link', { name: 'A large refund' }).waitFor();
  expect((await page.locator('main h2').allTextContents()).slice(0, 3)).toEqual([
    'Failing hooks',
    'Waiting for a person',
    'Events by verdict',
  ]);

  await page.getByRole('button', { name: 'Week' }).click();
  await page.waitForURL(`/t/${tenant.id}?range=week`);
  const chart = page.locator('[role=slider][aria-label="Events by verdict"][aria-valuemax="41"]');
  await chart.press('Home');
  expect(await chart.getAttribute('aria-valuetext')).toContain('allow 0, mute 0, ask 0, block 0');
  await chart.press('Escape');
  await chart.hover({ position: { x: 350, y: 60 } });
  await expect.poll(() => chart.locator('.chart-tip').textContent()).toMatch(/allow [1-9]/);
  await review(page, 'overview');
  await page.getByRole('button', { name: 'Deliveries as a table' }).click();
  await page.getByRole('columnheader', { name: 'given up' }).waitFor();
});

journey('a key with only approve reads the exact input, decides, and is told when another came first', async () => {
  const tenant = await gateway.addTenant();
  const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'on call', scopes: ['approve'] })).body;
  await tenant.addHook({ kind: 'rule', config: { verdict: 'ask', reason: 'Refunds need a person' } });
  const input = '{"order":9007199254740993,"note":"<img src=x>\u202e"}';
  const event = `{"type":"tool.pre_execute","sessionKey":"telegram:42","data":{"toolName":"refund","toolInput":${input}}}`;
  const ask = async (): Promise<string> => (await tenant.request('POST', '/v1/events', event)).body.approvalId;
  const stored = async (id: string) => (await tenant.request('GET', `/v1/approvals/${id}`)).body;
  const page = await dashboard.open('/', apiKey, { refusals: [409] });
  await page.getByText('Nothing is waiting').waitFor();

  const first = await ask();
  const request = page.getByRole('region', { name: 'Request' });
  const shown = await request.getByRole('group', { name: 'what is to be approved' }).textContent();
  expect(shown).toContain('9007199254740993');
  expect(shown).toContain('<img src=x>\\u202e');
  expect(await request.getByRole('link').count()).toBe(0);
  const second = await ask();
  await page.getByRole('list', { name: 'Waiting' }).getByRole('link').nth(1).waitFor();
  await request.getByLabel('Reason').fill('Wrong order');
  await request.getByRole('button', { name: 'Deny' }).click();
  await request.getByText(/Denied by on call.*Wrong order/).waitFor();
  expect(await stored(first)).toMatchObject({ status: 'denied', reason: 'Wrong order' });

  await request.getByRole('button', { name: 'Next waiting' }).click();
  await page.getByRole('list', { name: 'Decided' }).getByText('By on call').waitFor();
  await request.getByRole('button', { name: 'Approve', exact: true }).waitFor();
  await review(page, 'approvals');
  await request.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect.poll(() => stored(second)).toMatchObject({ status: 'approved' });

  const third = await ask();
  await page.goto(`/approvals?id=${third}`);
  await page.route('**/decision', async (route) => {
    await tenant.request('POST', `/v1/approvals/${third}/decision`, { approve: false });
    await route.continue();
  });
  await request.getByRole('button', { name: 'Approve', exact: true }).click();
  await request.getByText(/Your decision came too late. Denied by/).waitFor();
});

journey('a device is paired, watched, renamed and removed', async () => {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'rule', filter: 'data.source == "browser"', config: { verdict: 'block' } });
  // A read that is under way when the device is removed finds it gone.
  const page = await dashboard.open('/devices', tenant.apiKey, { refusals: [404] });
  await page.getByText('No devices yet').waitFor();
  await page.getByRole('button', { name: 'Pair a device' }).click();
  await page.getByRole('button', { name: 'Get a code' }).click();
  const command = await page.getByRole('group', { name: 'command' }).textContent();
  expect(command).toContain(`hookline desktop --url ${gateway.url} --pair `);
  await review(page, 'device-pairing');
  const paired = await rawRequest(`${gateway.url}/v1/devices/pair`, 'POST', { code: command!.split(' ').at(-1) });
  const device = await connectDevice(gateway.url, paired.body.apiKey, {
    tools: [{ name: 'file_read', readOnly: true }, 'file_write'],
    unavailable: { desktop: 'there is no X display' },
    sources: [{ id: 'app:code', state: 'error', error: 'the app is not running' }],
  });
  await page.getByRole('link', { name: 'Open the device' }).click();
  await page.getByText('there is no X display').waitFor();
  device.share('file:/notes', { folder: '/notes', changes: [{ path: '<b>todo.md', change: 'added' }] });
  device.share('browser', { url: 'https://bank.example', title: 'Bank', tabs: [] });
  await page.getByRole('group', { name: 'context of file:/notes' }).getByText('<b>todo.md').waitFor();
  await page.getByText('withheld', { exact: true }).first().waitFor();
  expect(await page.getByRole('group', { name: 'prompt text' }).textContent()).toContain('todo.md');
  await device.close();
  await page.getByText('stale', { exact: true }).first().waitFor();
  expect(await page.content()).not.toContain('bank.example');

  await page.getByRole('button', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Studio');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Studio' }).waitFor();
  await review(page, 'device');
  await page.getByRole('main').getByRole('link', { name: 'Devices' }).click();
  await page.getByRole('cell', { name: 'offline' }).waitFor();
  await screenshots(page, 'devices');
  await page.getByRole('link', { name: 'Studio' }).click();
  await page.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await page.getByText('No devices yet').waitFor();
});
