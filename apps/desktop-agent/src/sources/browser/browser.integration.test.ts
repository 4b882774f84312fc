import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type BrowserContext, DEVICE_LIMITS } from '#contracts';
import { startChromium } from '../../../../../test/support/chromium.js';
import { hasDisplay, startDisplay } from '../../../../../test/support/display.js';
import { freePort } from '../../../../../test/support/ports.js';
import { hasProgram } from '../../../../../test/support/programs.js';
import { type Site, startSite } from '../../../../../test/support/site.js';
import type { Machine } from '../../machine.js';
import { openDesktop } from '../../native/open.js';
import { buildBrowserContext, NO_BROWSER } from './context.js';
import { browserSource } from './index.js';

const denies: Machine['denies'] = ({ url, title }) => `${url} ${title}`.includes('bank');

async function watch(
  devToolsUrl?: string,
  desktop: Machine['desktop'] = () => Promise.reject(new Error('no display')),
) {
  const reports: BrowserContext[] = [];
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  await browserSource.connect(
    {
      machine: { browser: { devToolsUrl, headless: true }, denies, desktop } as Machine,
      signal: stop.signal,
      report: (data) => reports.push(data as BrowserContext),
      fail: (error) => expect.fail(error.message),
      end: () => expect.fail('it ended'),
    },
    '',
  );
  return { reports, now: () => reports.at(-1)! };
}

test('with no display and no DevTools address it says why it cannot work', async () => {
  await expect(watch()).rejects.toThrow('no display');
});

test('any number of long tabs fits in a report', () => {
  const long = '字'.repeat(5000);
  const targets = Array.from({ length: 500 }, (_, id) => ({ targetId: `${id}`, type: 'page', url: long, title: long }));
  const context = buildBrowserContext('Chrome', targets, { denies });
  expect(context.tabs[0]).toMatchObject({ id: '0', active: true });
  expect(Buffer.byteLength(JSON.stringify(context))).toBeLessThan(DEVICE_LIMITS.contextBytes);
});

describe.skipIf(!hasProgram('chromium'))('with Chromium', () => {
  let site: Site;
  beforeAll(async () => {
    site = await startSite({
      '/mail': `<title>mail</title><script>onblur = document.onvisibilitychange = () => (document.title = 'unread')</script>`,
    });
  });
  afterAll(() => site.stop());

  test.skipIf(!hasDisplay)(
    'it gives the title of a window whose DevTools protocol is not where it was named',
    async () => {
      const display = await startDisplay();
      onTestFinished(() => display.stop());
      const desktop = await openDesktop(display.env);
      onTestFinished(() => desktop.close());
      const chromium = await startChromium({ display: display.name, url: `${site.url}/first` });
      onTestFinished(() => chromium.stop());
      const elsewhere = await startSite();
      onTestFinished(() => elsewhere.stop());
      const [unnamed, closed, open] = await Promise.all(
        [undefined, elsewhere.url, chromium.devToolsUrl].map((url) => watch(url, async () => desktop)),
      );
      const titled = { app: 'Chromium', url: null, title: 'first', tabs: [] };
      await expect.poll(() => [unnamed!.now(), closed!.now()]).toEqual([titled, titled]);

      await chromium.open(`${site.url}/bank`);
      await expect.poll(() => [unnamed!.now(), open!.now().title]).toEqual([NO_BROWSER, null]);
      await display.run('xdotool', 'key', 'ctrl+1');
      await expect.poll(() => [unnamed!.now(), open!.now().url]).toEqual([titled, `${site.url}/first`]);
    },
  );

  test('it follows the browser as it starts, switches tabs and quits', async () => {
    const port = await freePort();
    const { now, reports } = await watch(`http://127.0.0.1:${port}`);
    expect(now()).toEqual(NO_BROWSER);
    const chromium = await startChromium({ port, url: `${site.url}/first` });
    onTestFinished(() => chromium.stop());
    await expect.poll(now).toMatchObject({ app: 'Chrome', url: `${site.url}/first`, title: 'first' });
    const [first] = await chromium.tabs();

    const mail = await chromium.open(`${site.url.replace('//', '//me:hunter2@')}/mail?token=hunter2`);
    await expect.poll(now).toMatchObject({ url: `${site.url}/mail?token=hidden`, title: 'mail' });
    await chromium.activate(first!);
    await expect
      .poll(() => now().tabs)
      .toMatchObject([
        { title: 'first', active: true },
        { title: 'unread', active: false },
      ]);

    await chromium.open(`${site.url}/bank`);
    await expect.poll(now).toMatchObject({ url: null, title: null, tabs: [{ active: false }, { active: false }] });
    await chromium.close(mail);
    await expect.poll(() => now().tabs).toHaveLength(1);
    expect(JSON.stringify(reports)).not.toMatch(/bank|hunter2/);

    await chromium.stop();
    await expect.poll(now).toEqual(NO_BROWSER);
  });
});
