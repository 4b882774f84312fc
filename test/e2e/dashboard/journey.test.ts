import { expect, test } from 'vitest';
import { expectAccessible, hasChromium, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { ANSWER, startScene } from '../../support/runs.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const gateway = useGateway();
const dashboard = useDashboard(gateway);

test.skipIf(!hasChromium)('from signing in to a mended delivery, a tool call decided and a run followed', async () => {
  const scene = await startScene(gateway, { holdAt: 'tool charge' });
  const { tenant } = scene;
  await scene.askBeforeCharging();
  const receiver = await startReceiver((_, { path }) => (path === '/ok' ? 200 : 404));
  const page = await dashboard.open('/');
  const main = page.getByRole('main');
  const field = (name: string) => page.getByRole('textbox', { name, exact: true });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
  const follow = (name: string | RegExp) => main.getByRole('link', { name, exact: true }).first().click();
  const goTo = (name: string) => page.getByRole('navigation').getByRole('link', { name }).first().click();
  async function sees(text: string | RegExp) {
    await page.getByText(text).first().waitFor();
    await expectAccessible(page);
  }

  await page.getByLabel('API key').fill(tenant.apiKey);
  await page.keyboard.press('Enter');
  await goTo('Hooks');
  await follow('New hook');
  await follow(/^http Posts/);
  await field('Name').fill('orders');
  await field('URL').fill(`${receiver.url}/typo`);
  await field('Events').fill('order.paid');
  await page.keyboard.press('Enter');
  await press('Create hook');
  await press('Done');
  await sees('No deliveries yet');

  // Otherwise its own retry, after five seconds, may come before the one by hand.
  await tenant.changeHook(page.url().split('/').at(-1)!, { retryDelaysMs: [3_600_000] });
  await tenant.send({ type: 'order.paid', data: { note: MARKUP } });
  await goTo('Deliveries');
  await main.getByRole('row').filter({ hasText: '404' }).getByRole('link').first().click();
  await sees(MARKUP);
  expect(await main.locator('img').count()).toBe(0);
  await follow('Edit hook');
  await field('URL').fill(`${receiver.url}/ok`);
  await press('Save');
  await press('Retry failed');
  await main.getByRole('cell', { name: 'delivered' }).waitFor();
  expect(receiver.accepted()).toMatchObject([{ data: { note: MARKUP } }]);

  const runId = await scene.start();
  await goTo('Approvals');
  await press('Approve');
  await sees(/Approved by/);
  await goTo('Agents');
  await follow('Runs');
  await main.locator(`a[href$="${runId}"]`).first().click();
  await main.locator('.page-head').getByText('running').waitFor();
  scene.release();
  await sees(ANSWER);
  expect(scene.charges(runId)).toBe(1);

  // Denied in the chat, the call is not made, and the model is told why.
  await follow('clerk');
  await page.getByLabel('Message', { exact: true }).fill('Pay again.');
  await page.keyboard.press('Enter');
  await field('Reason').fill('it is paid already');
  await press('Deny');
  await sees(ANSWER);
  await page.getByRole('group', { name: 'Approval' }).getByText('denied', { exact: true }).waitFor();
  expect(scene.count('tool charge')).toBe(1);
  expect(JSON.stringify(scene.model.requests.at(-1))).toContain('it is paid already');
});
