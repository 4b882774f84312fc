import { type BrowserContext, DEVICE_LIMITS } from '#contracts';
import { shownTitle, shownUrl } from '../../browser/addresses.js';
import type { TargetInfo } from '../../browser/devtools.js';
import { allowedApp } from '../../browser/product.js';
import type { Machine } from '../../machine.js';

const MAX_TABS = 50;
const MAX_TAB_BYTES = DEVICE_LIMITS.contextBytes / 2;

export const NO_BROWSER: BrowserContext = { app: null, url: null, title: null, tabs: [] };

/** `targets` has the active tab first. */
export function contextOfTabs(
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
    const tab = { id: targetId, url: shownUrl(url), title: shownTitle(title), active: index === 0 };
    bytes += Buffer.byteLength(JSON.stringify(tab));
    if (tabs.length === MAX_TABS || bytes > MAX_TAB_BYTES) break;
    tabs.push(tab);
  }
  const active = tabs.find((tab) => tab.active);
  return { app, url: active?.url ?? null, title: active?.title ?? null, tabs };
}
