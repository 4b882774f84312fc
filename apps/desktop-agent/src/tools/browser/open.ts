import type { Browser, BrowserContext } from 'playwright-core';
import { shownUrl } from '../../browser/addresses.js';
import { socketUrlOf } from '../../browser/devtools.js';
import { canSandbox, findBrowser } from '../../browser/find.js';
import type { Machine } from '../../machine.js';
import { childEnvironment } from '../shell/environment.js';
import { ToolFailure } from '../tool.js';
import { failureOf } from './failures.js';

const ATTACH_MS = 15_000;
const LAUNCH_MS = 40_000;

export interface Opened {
  /** If this is the user's own browser, closing it only disconnects. */
  browser: Browser;
  context: BrowserContext;
}

export function openBrowser(machine: Machine): Promise<Opened> {
  const { devToolsUrl } = machine.browser;
  return devToolsUrl ? attach(devToolsUrl) : launch(machine);
}

async function attach(devToolsUrl: string): Promise<Opened> {
  const { chromium } = await import('playwright-core');
  try {
    const options = { noDefaults: true, timeout: ATTACH_MS };
    const browser = await chromium.connectOverCDP(await socketUrlOf(devToolsUrl), options);
    const context = browser.contexts()[0]!;
    // With no listener, Playwright would dismiss every dialog in every tab of the user's.
    context.on('dialog', () => undefined);
    return { browser, context };
  } catch (error) {
    if (failureOf(error).kind === 'timeout') {
      throw new ToolFailure('busy', "the user's browser does not answer; one of its tabs may hang or show a dialog");
    }
    const where = shownUrl(devToolsUrl);
    throw new ToolFailure('other', `the user's browser is not open with the DevTools protocol at ${where}`);
  }
}

async function launch({ browser: { executable, headless }, permissions }: Machine): Promise<Opened> {
  const { chromium } = await import('playwright-core');
  let browser: Browser | undefined;
  try {
    browser = await chromium.launch({
      executablePath: findBrowser(executable, permissions),
      headless,
      chromiumSandbox: canSandbox(),
      args: ['--disable-quic', '--disable-sync', ...(headless ? ['--disable-gpu'] : [])],
      env: childEnvironment(),
      timeout: LAUNCH_MS,
      // The agent decides how it stops. Playwright still ends the browser when the process exits.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    const context = await browser.newContext({ acceptDownloads: false, viewport: { width: 1280, height: 800 } });
    return { browser, context };
  } catch (error) {
    await browser?.close();
    const said = /No usable sandbox|Missing X server/.exec(String(error))?.[0];
    throw new ToolFailure('other', `the browser did not start: ${said ?? failureOf(error).message}`);
  }
}
