import { expect, test } from 'vitest';
import { expectAccessible, hasChromium, screenshots, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';

const gateway = useGateway();
const dashboard = useDashboard(gateway);

test.skipIf(!hasChromium)('a pasted key signs in', async () => {
  const tenant = await gateway.addTenant();
  const page = await dashboard.open('/no/such.page');
  await page.getByLabel('API key').fill(` Bearer ${tenant.apiKey} `);
  await expectAccessible(page);
  await screenshots(page, 'sign-in');
  await page.keyboard.press('Enter');
  await page.getByText('There is no such page').waitFor();
  await (await dashboard.open('/no', gateway.adminKey)).getByText('There is no such page').waitFor();
});
