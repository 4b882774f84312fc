import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { BrowserContext } from '#contracts';
import { DevTools, recentTargets } from '../../browser/devtools.js';
import { defineSource, type Watching } from '../source.js';
import { contextOfTabs, NO_BROWSER } from './context.js';
import { watchFrontWindow } from './front-window.js';
import { TabWatch } from './tab-watch.js';

const RETRY_MS = 2000;
/** Switching tabs raises several events, which are debounced into one report. */
const GATHER_MS = 40;

export const browserSource = defineSource({
  name: 'browser',
  description: "the browser's page and tabs, or only its title where the DevTools protocol is not open",
  async connect(watching) {
    const { devToolsUrl } = watching.machine.browser;
    if (!devToolsUrl) {
      return watchFrontWindow(watching, (context) => watching.report(context));
    }
    await new Promise<void>((reported, failed) => {
      const report = (context: BrowserContext): void => {
        if (!watching.signal.aborted) watching.report(context);
        reported();
      };
      follow(watching, devToolsUrl, report).then(reported, (error: Error) => {
        failed(error);
        watching.fail(error);
      });
    });
  },
});

type Report = (context: BrowserContext) => void;

/** Uses the DevTools protocol while the browser accepts it, and the window's title at other times. */
async function follow(watching: Watching, devToolsUrl: string, report: Report): Promise<void> {
  let titles: AbortController | undefined;
  const stopTitles = (): void => {
    titles?.abort();
    titles = undefined;
  };
  const noDisplay = (): void => {
    stopTitles();
    report(NO_BROWSER);
  };
  while (!watching.signal.aborted) {
    const devTools = await DevTools.open(devToolsUrl).catch(() => undefined);
    if (devTools) {
      stopTitles();
      await followTabs(devTools, watching, devToolsUrl, report);
    }
    if (!titles && !watching.signal.aborted) {
      const { signal } = (titles = new AbortController());
      const tell = whileClosed(devToolsUrl, signal, report);
      await watchFrontWindow({ ...watching, signal, fail: noDisplay }, tell).catch(noDisplay);
    }
    await sleep(RETRY_MS, undefined, { signal: watching.signal }).catch(() => undefined);
  }
  stopTitles();
}

/**
 * Reports a title only if DevTools is still unreachable. A browser that has just started may be showing a page whose
 * URL is denied, which its title does not reveal.
 */
function whileClosed(devToolsUrl: string, signal: AbortSignal, report: Report): Report {
  let latest: BrowserContext | undefined;
  return (context) => {
    if (isDeepStrictEqual(context, latest)) return;
    latest = context;
    void DevTools.open(devToolsUrl).then(
      (devTools) => devTools.close(),
      () => !signal.aborted && latest === context && report(context),
    );
  };
}

/** Runs until the browser closes or the source is disconnected. */
async function followTabs(
  devTools: DevTools,
  { machine, signal }: Watching,
  devToolsUrl: string,
  report: Report,
): Promise<void> {
  const close = (): void => devTools.close();
  let gathering: NodeJS.Timeout | undefined;
  let isOver = false;
  signal.addEventListener('abort', close);
  try {
    signal.throwIfAborted();
    const { product } = await devTools.send<{ product: string }>('Browser.getVersion');
    const watch = new TabWatch(devTools, await recentTargets(devToolsUrl), changed);
    function changed(): void {
      gathering ??= setTimeout(() => {
        gathering = undefined;
        if (!isOver) report(contextOfTabs(product, watch.tabs(), machine));
      }, GATHER_MS);
    }
    await watch.start();
    changed();
    await devTools.closed;
  } catch {
    close();
  } finally {
    isOver = true;
    signal.removeEventListener('abort', close);
  }
}
