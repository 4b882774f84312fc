import { canSandbox, findBrowser } from '../../apps/desktop-agent/src/browser/find.js';
import { startProcess } from './processes.js';
import { removeScratch, scratchFolder } from './scratch.js';

export const QUIET = [
  '--disable-gpu',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

export interface TestTab {
  id: string;
  url: string;
  title: string;
}

/** A browser as a user has it open, with the DevTools protocol on. */
export interface TestChromium {
  devToolsUrl: string;
  tabs(): Promise<TestTab[]>;
  /** In a new tab, which comes to the front. */
  open(url: string): Promise<TestTab>;
  activate(tab: TestTab): Promise<void>;
  close(tab: TestTab): Promise<void>;
  stop(): Promise<void>;
}

interface Options {
  url?: string;
  /** Any free one unless given. */
  port?: number;
  /** The X display to open a window on. Headless without. */
  display?: string;
}

export async function startChromium({ url = 'about:blank', port = 0, display }: Options = {}): Promise<TestChromium> {
  const profile = scratchFolder('chromium');
  const flags = [...QUIET, `--user-data-dir=${profile}`, `--remote-debugging-port=${port}`];
  if (!display) flags.push('--headless');
  if (!canSandbox()) flags.push('--no-sandbox');
  const started = startProcess(findBrowser('chromium'), [...flags, url], {
    env: { PATH: process.env.PATH, HOME: profile, DISPLAY: display },
  });
  const devToolsUrl = `http://${(await started.printed(/DevTools listening on ws:\/\/([^/]+)\//))[1]}`;
  async function ask(path: string, method = 'GET') {
    const response = await fetch(`${devToolsUrl}/json/${path}`, { method });
    const text = await response.text();
    if (!response.ok) throw new Error(`Chromium refused ${path}: ${text}`);
    return text;
  }
  return {
    devToolsUrl,
    tabs: async () =>
      (JSON.parse(await ask('list')) as (TestTab & { type: string })[]).filter(({ type }) => type === 'page'),
    open: async (address) => JSON.parse(await ask(`new?${encodeURIComponent(address)}`, 'PUT')) as TestTab,
    activate: async ({ id }) => void (await ask(`activate/${id}`)),
    close: async ({ id }) => void (await ask(`close/${id}`)),
    async stop() {
      await started.stop();
      removeScratch(profile);
    },
  };
}
