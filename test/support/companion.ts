import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { QUIET } from './chromium.js';
import type { Display } from './display.js';
import { startHookline } from './processes.js';
import { scratchFolder } from './scratch.js';

/** A user's state folder, and `hookline desktop --companion` on it. Its browser lets the test look at the page. */
export function companionOn(display: Display, gatewayUrl: string) {
  const home = realpathSync(scratchFolder('companion'));
  const folder = join(home, 'state');
  const browser = join(home, 'browser');
  const portFile = join(folder, 'companion/profile/DevToolsActivePort');
  writeFileSync(browser, `#!/bin/sh\nexec chromium ${QUIET.join(' ')} --remote-debugging-port=0 "$@"\n`, {
    mode: 0o755,
  });
  const faults: string[] = [];
  return {
    home,
    folder,
    /** What its pages have thrown, or the content security policy has stopped. */
    faults,
    start(...args: string[]) {
      const started = startHookline({
        args: [
          'desktop',
          '--companion',
          '--url',
          gatewayUrl,
          '--state-dir',
          folder,
          '--browser-path',
          browser,
          ...args,
        ],
        env: { DISPLAY: display.name, XAUTHORITY: display.env.XAUTHORITY, HOME: home },
      });
      onTestFinished(async () => void (await started.stop()));
      return started;
    },
    /** Once for each browser that it starts. */
    async page(): Promise<Page> {
      const port = () => (existsSync(portFile) ? parseInt(readFileSync(portFile, 'utf8')) : 0);
      await expect.poll(port).toBeGreaterThan(0);
      const attached = await chromium.connectOverCDP(`http://127.0.0.1:${port()}`, { noDefaults: true });
      rmSync(portFile);
      const context = attached.contexts()[0]!;
      context.setDefaultTimeout(20_000);
      context.on('weberror', (error) => faults.push(String(error.error())));
      context.on('console', (said) => /Content Security/i.test(said.text()) && faults.push(said.text()));
      const page = context.pages()[0] ?? (await context.waitForEvent('page'));
      await page.getByText('Connected', { exact: true }).waitFor();
      return page;
    },
  };
}
