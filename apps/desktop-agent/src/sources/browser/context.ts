import { type BrowserContext, DEVICE_LIMITS } from '#contracts';
import { sanitizeTitle, sanitizeUrl } from '../../browser/addresses.js';
import { allowedApp, type TargetInfo } from '../../browser/devtools.js';
import type { Machine } from '../../machine.js';
import { identifyApp } from '../../windows/apps.js';
import { followWindows } from '../../windows/follow.js';
import { describeWindow, isDenied } from '../../windows/window-list.js';
import type { SourceHost } from '../source.js';

const MAX_TABS = 50;
const MAX_TAB_BYTES = DEVICE_LIMITS.contextBytes / 2;

export const NO_BROWSER: BrowserContext = { app: null, url: null, title: null, tabs: [] };

const BROWSER_SUFFIX =
  /\s[-—–]\s(Google Chrome|Chromium|Mozilla Firefox|Microsoft\u200b? Edge|Brave|Opera|Vivaldi|LibreWolf)$/;

/** `targets` has the active tab first. */
export function buildBrowserContext(
  product: string,
  targets: TargetInfo[],
  machine: Pick<Machine, 'denies'>,
): BrowserContext {
  const app = allowedApp(product, machine);
  if (!app) return NO_BROWSER;
  const tabs: BrowserContext['tabs'] = [];
  let bytes = 0;
  for (const [index, { targetId, url, title }] of targets.entries()) {
    if (machine.denies({ url, title })) continue;
    const tab = { id: targetId, url: sanitizeUrl(url), title: sanitizeTitle(title), active: index === 0 };
    bytes += Buffer.byteLength(JSON.stringify(tab));
    if (tabs.length === MAX_TABS || bytes > MAX_TAB_BYTES) break;
    tabs.push(tab);
  }
  const active = tabs.find((tab) => tab.active);
  return { app, url: active?.url ?? null, title: active?.title ?? null, tabs };
}

/** Reports the title of the topmost browser window until the signal aborts. Throws if there is no display. */
export function watchFrontWindow(host: SourceHost, onContext: (context: BrowserContext) => void): Promise<void> {
  return followWindows(host, (windows) => {
    const front = windows.find((each) => each.visible && !each.system && identifyApp(each).type === 'browser');
    if (!front || isDenied(front, host.machine)) return onContext(NO_BROWSER);
    const { displayName, title } = describeWindow(front);
    onContext({ ...NO_BROWSER, app: displayName, title: sanitizeTitle(title.replace(BROWSER_SUFFIX, '')) });
  });
}
