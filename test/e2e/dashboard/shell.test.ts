import { describe, expect, test } from 'vitest';
import { expectAccessible, hasChromium, type Page, review, useDashboard } from '../../support/dashboard.js';
import { OWN_GATEWAY, useGateway } from '../../support/gateway.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway(OWN_GATEWAY);
const dashboard = useDashboard(gateway);

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true }).waitFor();
const switcher = (page: Page) => page.getByRole('combobox', { name: 'Tenant', exact: true });
const chosen = (page: Page) => switcher(page).locator('option:checked').textContent();

describe.skipIf(!hasChromium)('the dashboard', () => {
  test('the link from start signs in the admin once, who creates, switches, edits and deletes tenants', async () => {
    const [link] = await gateway.processes[0]!.printed(/\/sign-in#\S+(?=\s)/);
    const page = await dashboard.open(link!);
    await expect.poll(() => chosen(page)).toBe('default');
    expect(page.url()).not.toContain('token');
    const late = await dashboard.open(link!, undefined, { refusals: [401] });
    await late.getByText('This link has been used').waitFor();

    await page.goto('/nowhere');
    await page.getByRole('link', { name: 'Tenants' }).click();
    await heading(page, 'Tenants');
    await expect.poll(() => page.evaluate('document.activeElement.id')).toBe('main');
    await button(page, 'New tenant').click();
    await page.getByLabel('Name', { exact: true }).fill('Acme <b>');
    await page.getByLabel('External id').fill('acme');
    await review(page, 'tenant-new');
    await button(page, 'Create').click();
    const apiKey = await page.getByRole('dialog').locator('pre').textContent();
    const asAcme = (path: string) =>
      rawRequest(gateway.url + path, 'GET', undefined, { authorization: `Bearer ${apiKey}` });
    await button(page, 'Done').click();
    await page.getByRole('link', { name: 'Acme <b>' }).waitFor();
    await review(page, 'tenants');

    const tab = await page.context().newPage();
    await tab.goto('/tenants');
    await expect.poll(() => chosen(tab)).toBe('default');
    await switcher(page).selectOption({ label: 'Acme <b>' });
    await page.getByRole('row', { name: /Acme.*current/ }).waitFor();
    await tab.reload();
    await expect.poll(() => chosen(tab)).toBe('default');

    await page.getByRole('link', { name: 'Acme <b>' }).click();
    await button(page, 'Edit').click();
    await page.getByLabel('Events per second').fill('250');
    await button(page, 'Save').click();
    await page.getByRole('definition').getByText('250', { exact: true }).waitFor();
    expect((await asAcme('/v1/settings')).body.eventsPerSecond).toBe(250);
    await review(page, 'tenant');

    await button(page, 'Delete').click();
    await button(page, 'Delete tenant').click();
    await page.getByText('Type "Acme <b>" to confirm').waitFor();
    await page.getByLabel('Type its name').fill('Acme <b> ');
    await page.keyboard.press('Enter');
    await expect.poll(() => chosen(page)).toBe('default');
    expect((await asAcme('/v1/me')).status).toBe(401);

    await button(page, 'Sign out').click();
    await Promise.all([page, tab].map((each) => heading(each, 'Sign in to Hookline')));
  });

  test('a pasted key leads to the asked page, the theme is kept, and a revoked key leads back', async () => {
    const tenant = await gateway.addTenant();
    const page = await dashboard.open('/no/such.page?a=1');
    await page.getByLabel('API key').fill('hl_wrong');
    await review(page, 'sign-in');
    expect(dashboard.takeFaults()).toEqual([]);
    dashboard.expectRefusals(page, 401);
    await page.keyboard.press('Enter');
    await page.getByText('The API key is not known').waitFor();
    await page.getByLabel('API key').fill(` Bearer ${tenant.apiKey} `);
    await page.keyboard.press('Enter');
    await heading(page, 'Not found');
    expect(page.url()).toBe(`${gateway.url}/t/${tenant.id}/no/such.page?a=1`);
    expect(await page.getByRole('link', { name: 'Tenants' }).count()).toBe(0);

    await button(page, 'Dark theme').click();
    await page.reload();
    await heading(page, 'Not found');
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(14, 16, 21)');
    await expectAccessible(page);

    await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } });
    await page.getByRole('link', { name: 'Go to the start' }).click();
    await page.getByText('Your sign-in has ended').waitFor();
  });

  test('the menu counts waiting approvals, and a key that can read nothing is told so', async () => {
    const tenant = await gateway.addTenant();
    await tenant.addHook({ kind: 'rule', config: { verdict: 'ask' } });
    await Promise.all([tenant.send(), tenant.send()]);
    const keyWith = async (scope: string) =>
      (await tenant.request('POST', '/v1/keys', { name: 'bot', scopes: [scope] })).body.apiKey;
    const sender = await dashboard.open('/hooks', await keyWith('events'));
    await sender.getByText('This key cannot read anything').waitFor();
    await review(sender, 'no-scope');
    const approver = await dashboard.open('/', await keyWith('approve'));
    await approver.getByRole('link', { name: /Approvals\s*2\s*waiting/ }).waitFor();
  });

  test('a page whose code has gone offers to reload', async () => {
    const page = await dashboard.open('/nowhere', gateway.adminKey);
    await heading(page, 'Not found');
    await page.route('**/assets/*.js', (route) => route.continue({ url: `${gateway.url}/assets/gone.js` }));
    await page.getByRole('link', { name: 'Tenants' }).click();
    await page.getByText('Hookline has been upgraded').waitFor();
    await page.unrouteAll({ behavior: 'wait' });
    await button(page, 'Reload').click();
    await heading(page, 'Tenants');
    expect(dashboard.takeFaults().join()).toContain('404');
  });

  test('the first load is under 300 KB, even with gzip alone', async () => {
    const page = await dashboard.open('/', (await gateway.addTenant()).apiKey);
    await page.getByRole('heading', { level: 1 }).waitFor();
    const urls = await page.evaluate<string[]>('performance.getEntriesByType("resource").map(({ name }) => name)');
    const files = new Set([gateway.url, ...urls.filter((url) => !url.includes('/v1/'))]);
    let bytes = 0;
    for (const url of files) {
      const { headers } = await rawRequest(url, 'GET', undefined, { 'accept-encoding': 'gzip' });
      bytes += Number(headers.get('content-length'));
    }
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(300_000);
  });
});
