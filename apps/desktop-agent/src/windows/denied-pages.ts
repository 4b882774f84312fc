import { DevTools, isTab, type TargetInfo } from '../browser/devtools.js';
import type { Desktop, NativeWindow } from '../native/desktop.js';
import { identifyApp } from './apps.js';
import type { DenyList } from './window-list.js';

const TIMEOUT_MS = 5000;
/** How many characters are compared, since a window's title may be a truncated page title. */
const COMPARED_LENGTH = 100;

const isBrowser = (window: NativeWindow): boolean => identifyApp(window).type === 'browser';
const normalizeTitle = (title: string): string => title.replace(/[\s\p{Cc}\p{Cf}]/gu, '');

/**
 * Wraps a desktop so that it marks browser windows that show a denied URL. A window does not reveal its URL, so it is
 * matched by the titles of the denied tabs, which come from DevTools.
 */
export function withDeniedPages(desktop: Desktop, devToolsUrl: string, list: DenyList): Desktop {
  let known: string[] = [];
  return {
    ...desktop,
    async windows() {
      const windows = await desktop.windows();
      if (!windows.some(isBrowser)) return windows;
      // The previous titles count too: a window's title lags behind its page's, and a hung browser still shows the
      // page.
      const before = known;
      known = await deniedTitles(devToolsUrl, list).catch(() => before);
      const titles = [...before, ...known];
      return windows.map((window) =>
        isBrowser(window) && titles.some((title) => normalizeTitle(window.title).startsWith(title))
          ? { ...window, showsDeniedPage: true }
          : window,
      );
    },
  };
}

async function deniedTitles(devToolsUrl: string, list: DenyList): Promise<string[]> {
  const devTools = await DevTools.open(devToolsUrl);
  const timer = setTimeout(() => devTools.close(), TIMEOUT_MS);
  try {
    const { targetInfos } = await devTools.send<{ targetInfos: TargetInfo[] }>('Target.getTargets');
    return targetInfos
      .filter((target) => isTab(target) && list.denies({ url: target.url }))
      .map(({ title }) => normalizeTitle(title).slice(0, COMPARED_LENGTH))
      .filter(Boolean);
  } finally {
    clearTimeout(timer);
    devTools.close();
  }
}
