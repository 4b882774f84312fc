import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { hasChromium, type Page, review, screenshots, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf } from '../../support/messages.js';
import { hasProgram } from '../../support/programs.js';
import { startReceiver } from '../../support/receiver.js';
import { ANSWER, startScene } from '../../support/runs.js';
import { startTelegram } from '../../support/telegram-stand-in.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const see = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last().click();
const rowsOf = (page: Page) => page.locator('tbody tr');

describe.skipIf(!hasChromium)('traffic in the dashboard', () => {
  const gateway = useGateway();
  const dashboard = useDashboard(gateway);

  test('events come in live, can be searched, and each tells what happened to it', async () => {
    const tenant = await gateway.addTenant();
    const receiver = await startReceiver(() => ({ status: 503, body: { error: 'under maintenance' } }));
    const events = ['message.*'];
    const source = 'export default () => ({ metadata: { score: 0.2 } })';
    await tenant.addHook({ name: 'hide-cards', kind: 'rule', events, config: { redact: [{ pattern: '4111-\\d+' }] } });
    await tenant.addHook({ name: 'scorer', kind: 'script', mode: 'blocking', events, config: { source } });
    await tenant.addHook({
      name: 'strict',
      kind: 'rule',
      events,
      shadow: true,
      config: { verdict: 'block', reason: 'too blunt' },
    });
    await tenant.addHook({ name: 'moderation', mode: 'blocking', events, onFailure: 'allow', url: receiver.url });
    await tenant.addHook({ name: 'crm', events, url: receiver.url, retryDelaysMs: [] });
    await tenant.addHook({
      name: 'ask-first',
      kind: 'rule',
      events: ['tool.*'],
      config: { verdict: 'ask', reason: 'it deletes' },
    });
    const logger = 'export default () => { console.log("looked at it"); return {}; }';
    await tenant.addHook({
      name: 'log',
      kind: 'script',
      mode: 'blocking',
      events: ['tool.*'],
      config: { source: logger },
    });
    const page = await dashboard.open('/events', tenant.apiKey, { permissions: ['clipboard-read', 'clipboard-write'] });
    await see(page, 'No events yet');

    const data = `{"role":"user","content":"It's 4111-1111 ${MARKUP}","order":9007199254740993}`;
    const { id } = (
      await tenant.request('POST', '/v1/events', `{"type":"message.generate","sessionKey":"qq:7/张三","data":${data}}`)
    ).body;
    await see(page, MARKUP);
    await press(page, 'Pause');
    const asked = await tenant.send({
      type: 'tool.pre_execute',
      sessionKey: 'dev',
      data: { toolName: 'shell', toolInput: { command: 'rm -r build' } },
    });
    await tenant.send({ type: 'order.paid', data: { total: 12 } });
    expect(await rowsOf(page).count()).toBe(1);
    await press(page, 'Resume');
    await expect.poll(() => rowsOf(page).count()).toBe(3);
    await press(page, 'Time');
    await review(page, 'events');

    await page.getByLabel('Search, or paste an id').fill('RM -R');
    await expect.poll(() => rowsOf(page).allInnerTexts()).toEqual([expect.stringContaining('tool.pre_execute')]);
    await rowsOf(page).getByRole('link').click();
    await see(page, 'Held for approval by ask-first');
    await see(page, 'looked at it');
    await tenant.request('POST', `/v1/approvals/${asked.approvalId}/decision`, { approve: false, reason: 'not today' });
    await see(page, 'denied');
    await see(page, 'Blocked');

    await page.goto('/events');
    await page.getByLabel('Search, or paste an id').fill(` "${id}",`);
    for (const text of [
      'data.content',
      'shadow: would block',
      'counted as allow',
      '1 delivery: 1 failed',
      '9007199254740993',
    ])
      await see(page, text);
    await review(page, 'event');
    expect(await page.locator('main img').count()).toBe(0);
    await press(page, 'Copy as curl');
    const command = await page.evaluate<string>('navigator.clipboard.readText()');
    expect(command).not.toContain(tenant.apiKey);
    if (hasProgram('curl')) {
      const env = { PATH: process.env.PATH, HOOKLINE_API_KEY: tenant.apiKey };
      const again = JSON.parse((await promisify(execFile)('sh', ['-c', command], { env })).stdout);
      expect((await tenant.request('GET', `/v1/events/${again.id}`)).text).toContain(
        `${MARKUP}","order":9007199254740993}`,
      );
    }

    await page.goto('/events?type=flood');
    await see(page, 'No events match');
    await tenant.sendBatch(Array.from({ length: 250 }, () => ({ type: 'flood.drop' })));
    await see(page, 'The live view keeps 200');
    expect(await rowsOf(page).count()).toBe(200);
    await press(page, 'Pause and list all');
    await expect.poll(() => rowsOf(page).count()).toBe(50);

    await press(page, 'Send a test event');
    await page.getByRole('dialog').getByLabel('Type').fill('my.test');
    await screenshots(page, 'send-event');
    await press(page, 'Send');
    await page.getByRole('heading', { name: 'my.test' }).waitFor();
  });

  test('a failed delivery shows each attempt as it was, and is retried alone or with the rest', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    receiver.respond = (_, { path }) =>
      path === '/new' ? { body: { ok: true } } : { status: 404, body: `<h1>Not found</h1>${MARKUP}` };
    const config = { url: `${receiver.url}/old`, headers: { 'X-Token': 'hunter2' } };
    const hook = await tenant.addHook({ name: 'billing', config, retryDelaysMs: [3_600_000] });
    await tenant.sendBatch([1, 2, 3].map((invoice) => ({ type: 'invoice.paid', data: { invoice } })));
    const page = await dashboard.open(`/deliveries?hookId=${hook.id}`, tenant.apiKey);
    await expect
      .poll(() =>
        rowsOf(page)
          .filter({ hasText: /billing.*retrying.*invoice.paid.*404/s })
          .count(),
      )
      .toBe(3);
    await review(page, 'deliveries');

    await rowsOf(page).getByRole('link').first().click();
    await see(page, /Next retry: in/);
    await press(page, 'Retry now');
    await see(page, 'Given up after 2 attempts');
    await see(page, '<h1>Not found</h1>');
    await see(page, '"invoice"');
    await review(page, 'delivery');
    await tenant.changeHook(hook.id, { config: { url: `${receiver.url}/new` } });
    await press(page, 'Retry now');
    await see(page, `POST ${receiver.url}/new`);
    await page.getByText('Attempt 1').click();
    await see(page, `POST ${receiver.url}/old`);
    expect(await page.content()).not.toContain('hunter2');

    await page.goBack();
    await rowsOf(page).getByRole('link').nth(1).click();
    await press(page, 'Cancel delivery');
    await page.getByRole('dialog').getByRole('button', { name: 'Cancel delivery' }).click();
    await page.getByText('cancelled', { exact: true }).waitFor();
    await page.goBack();
    await press(page, 'Retry all');
    await page.getByRole('dialog').getByRole('button', { name: 'Retry all' }).click();
    await see(page, 'Retrying 1 delivery');
    await expect
      .poll(async () => (await tenant.deliveries()).map(({ status }) => status))
      .toEqual(['delivered', 'cancelled', 'delivered']);

    const reader = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
    const view = await dashboard.open(`/deliveries/${(await tenant.deliveries())[0]!.id}`, reader.apiKey);
    await see(view, 'Attempt 3');
    expect(await view.getByText(/Send again|Edit hook/).count()).toBe(0);
  });

  test("a session reads as a conversation, with its tool calls and its channel's deliveries, and can be erased", async () => {
    const [{ tenant }, telegram, receiver] = await Promise.all([startScene(gateway), startTelegram(), startReceiver()]);
    const chat = chatOf(tenant);
    await tenant.addHook({ name: 'archive', url: receiver.url });
    await tenant.addHook({
      name: 'no-spam',
      kind: 'rule',
      events: ['message.receive'],
      filter: 'data.content.contains("<img")',
      config: { verdict: 'block', reason: 'markup' },
    });
    const channel = await addChannel(
      tenant,
      'telegram',
      { ...telegram.config, publicUrl: gateway.url },
      { name: 'shop', agent: 'clerk', toolsFor: 'everyone' },
    );
    await channel.connected();
    await telegram.say({ text: 'Pay for my order.' });
    await telegram.say({ text: MARKUP });
    await expect.poll(async () => (await chat.get('/v1/events?type=message.complete')).items.length).toBe(2);
    await tenant.send({ sessionKey: 'another' });

    const page = await dashboard.open(`/deliveries?hookId=${channel.hookId}`, tenant.apiKey);
    await rowsOf(page).getByRole('link', { name: 'Channel shop' }).click();
    expect(await page.getByRole('link', { name: 'Edit channel' }).getAttribute('href')).toBe(
      `/t/${tenant.id}/channels/${channel.id}`,
    );

    await page.goto('/sessions');
    await expect.poll(() => rowsOf(page).count()).toBe(2);
    await review(page, 'sessions');
    await page.getByLabel('Search keys').fill(':USER:');
    await expect.poll(() => rowsOf(page).count()).toBe(1);
    await rowsOf(page).getByRole('link').click();
    await page.getByRole('heading', { name: /^shop · user/ }).waitFor();
    await see(page, 'no-spam: markup');
    const moments = page.getByRole('list', { name: 'Timeline' }).getByRole('listitem');
    await moments.filter({ hasText: 'lookup' }).locator('summary').click();
    await see(page, 'lookup is done');
    await moments.filter({ hasText: ANSWER }).locator('summary').click();
    await see(page, 'Channel shop: delivered');
    await review(page, 'session');
    expect(await page.locator('.moment-text').allInnerTexts()).toEqual(['Pay for my order.', ANSWER, MARKUP]);
    expect(await page.locator('[data-kind=tool]').count()).toBe(2);

    await press(page, 'Erase');
    await page.getByRole('dialog').getByRole('button', { name: 'Erase' }).click();
    await expect.poll(() => rowsOf(page).allInnerTexts()).toEqual([expect.stringContaining('another')]);
  });

  test('a user is erased by their id, with word of what that does not reach, and an event from its page', async () => {
    const tenant = await gateway.addTenant();
    const userId = 'ann/100%@x.example';
    const [loose] = await tenant.sendBatch([{}, { sessionKey: 'anns', metadata: { userId } }, { sessionKey: 'kept' }]);
    const page = await dashboard.open(`/events?userId=${encodeURIComponent(userId)}`, tenant.apiKey);
    await expect.poll(() => rowsOf(page).allInnerTexts()).toEqual([expect.stringContaining('anns')]);
    await page.getByRole('link', { name: 'Sessions' }).click();
    await press(page, 'Erase a user');
    await page.getByRole('dialog').getByLabel('User id').fill(userId);
    await review(page, 'erase-user');
    await press(page, 'Erase');
    await see(page, 'Erased 1 session and 1 event.');
    await see(page, /OpenViking keeps/);
    await review(page, 'user-erased');
    await press(page, 'Done');
    await expect.poll(() => rowsOf(page).allInnerTexts()).toEqual([expect.stringContaining('kept')]);

    await page.goto(new URL(`events/${loose!.id}`, page.url()).href);
    await press(page, 'Erase');
    await page.getByRole('dialog').getByRole('button', { name: 'Erase' }).click();
    await see(page, 'Event erased');
    await expect.poll(() => rowsOf(page).allInnerTexts()).toEqual([expect.stringContaining('kept')]);
  });
});
