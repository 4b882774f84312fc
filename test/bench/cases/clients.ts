import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Browser, chromium } from 'playwright-core';
import { canSandbox, findBrowser } from '../../../apps/desktop-agent/src/browser/find.js';
import { QUIET } from '../../support/chromium.js';
import { CLI } from '../../support/processes.js';
import type { Case } from '../figures.js';
import { largeAgainstSmall } from './routes.js';

const PAGES = [
  '',
  'approvals',
  'events',
  'deliveries',
  'sessions',
  'hooks',
  'agents',
  'channels',
  'devices',
  'connections',
  'settings',
];
const COMMANDS = ['hooks list', 'deliveries list', 'export'];
/** A page has settled once no request but a long poll has been open for this long. */
const SETTLED_MS = 250;

/** From opening each page until it has had its last answer, and drawn it. */
async function timePages(browser: Browser, baseURL: string, apiKey: string): Promise<[string, number][]> {
  const context = await browser.newContext({ baseURL });
  await context.request.post('/v1/sign-in', { headers: { 'hookline-dashboard': '1' }, data: { apiKey } });
  const page = await context.newPage();
  const open = new Set<object>();
  let changedAt = 0;
  const ended = (request: object) => open.delete(request) && (changedAt = performance.now());
  page.on('request', (request) => request.url().includes('wait=') || open.add(request));
  page.on('requestfinished', ended).on('requestfailed', ended);
  const times = new Map<string, number>();
  // The first page comes twice, so that its time is not that of loading the scripts.
  for (const path of ['', ...PAGES]) {
    const startedAt = performance.now();
    open.clear();
    await page.goto(`/${path}`);
    let drawnAt = 0;
    while (open.size > 0 || drawnAt < changedAt || performance.now() - drawnAt < SETTLED_MS) {
      const isStale = drawnAt < changedAt;
      await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))');
      if (isStale) drawnAt = performance.now();
    }
    times.set(`page /${path}`, drawnAt - startedAt);
  }
  await context.close();
  return [...times];
}

/** The dashboard's pages, and the commands that read. It needs Chromium. */
export const clients: Case = async (rig) => {
  const browser = rig.own(
    await chromium.launch({ executablePath: findBrowser('chromium'), args: QUIET, chromiumSandbox: canSandbox() }),
  );
  const { url } = rig.processes[0]!;
  return largeAgainstSmall(rig, 1000, async ({ account: { apiKey } }) => {
    const times = new Map(await timePages(browser, url, apiKey));
    for (const command of COMMANDS) {
      const startedAt = performance.now();
      const env = { HOOKLINE_URL: url, HOOKLINE_API_KEY: apiKey };
      await promisify(execFile)(process.execPath, [CLI, ...command.split(' ')], { env, maxBuffer: Infinity });
      times.set(`hookline ${command}`, performance.now() - startedAt);
    }
    return times;
  });
};
