import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { BrowserContext } from '#contracts';
import { DevTools, recentTargets } from '../../browser/devtools.js';
import { defineSource, type SourceHost } from '../source.js';
import { buildBrowserContext, NO_BROWSER, watchFrontWindow } from './context.js';
import { TabWatcher } from './tab-watcher.js';

const RETRY_MS = 2000;
/** Switching tabs raises several events, which are debounced into one report. */
const DEBOUNCE_MS = 40;

export const browserSource = defineSource({
  name: 'browser',
  description: "the browser's page and tabs, or only its title where the DevTools protocol is not open",
  async connect(host) {
    const { devToolsUrl } = host.machine.browser;
    if (!devToolsUrl) {
      return watchFrontWindow(host, (context) => host.report(context));
    }
    await new Promise<void>((reported, failed) => {
      const report = (context: BrowserContext): void => {
        if (!host.signal.aborted) host.report(context);
        reported();
      };
      follow(host, devToolsUrl, report).then(reported, (error: Error) => {
        failed(error);
        host.fail(error);
      });
    });
  },
});

type Report = (context: BrowserContext) => void;

/** Uses the DevTools protocol while the browser accepts it, and the window's title at other times. */
async function follow(host: SourceHost, devToolsUrl: string, report: Report): Promise<void> {
  let titles: AbortController | undefined;
  const stopTitles = (): void => {
    titles?.abort();
    titles = undefined;
  };
  const noDisplay = (): void => {
    stopTitles();
    report(NO_BROWSER);
  };
  while (!host.signal.aborted) {
    const devTools = await DevTools.open(devToolsUrl).catch(() => undefined);
    if (devTools) {
      stopTitles();
      await followTabs(devTools, host, devToolsUrl, report);
    }
    if (!titles && !host.signal.aborted) {
      const { signal } = (titles = new AbortController());
      const onContext = unlessDevToolsIsOpen(devToolsUrl, signal, report);
      await watchFrontWindow({ ...host, signal, fail: noDisplay }, onContext).catch(noDisplay);
    }
    await sleep(RETRY_MS, undefined, { signal: host.signal }).catch(() => undefined);
  }
  stopTitles();
}

/**
 * Reports a title only if DevTools is still unreachable. A browser that has just started may be showing a page whose
 * URL is denied, which its title does not reveal.
 */
function unlessDevToolsIsOpen(devToolsUrl: string, signal: AbortSignal, report: Report): Report {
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
  { machine, signal }: SourceHost,
  devToolsUrl: string,
  report: Report,
): Promise<void> {
  const close = (): void => devTools.close();
  let debounceTimer: NodeJS.Timeout | undefined;
  let isOver = false;
  signal.addEventListener('abort', close);
  try {
    signal.throwIfAborted();
    const { product } = await devTools.send<{ product: string }>('Browser.getVersion');
    const watch = new TabWatcher(devTools, await recentTargets(devToolsUrl), changed);
    function changed(): void {
      debounceTimer ??= setTimeout(() => {
        debounceTimer = undefined;
        if (!isOver) report(buildBrowserContext(product, watch.tabs(), machine));
      }, DEBOUNCE_MS);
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
