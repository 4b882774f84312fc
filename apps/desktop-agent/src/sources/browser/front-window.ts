import type { BrowserContext } from '#contracts';
import { shownTitle } from '../../browser/addresses.js';
import { identifyApp } from '../../windows/apps.js';
import { followWindows } from '../../windows/follow.js';
import { describeWindow, isDenied } from '../../windows/window-list.js';
import type { Watching } from '../source.js';
import { NO_BROWSER } from './context.js';

const BROWSER_SUFFIX =
  /\s[-—–]\s(Google Chrome|Chromium|Mozilla Firefox|Microsoft\u200b? Edge|Brave|Opera|Vivaldi|LibreWolf)$/;

/** Reports the title of the topmost browser window until the signal aborts. Throws if there is no display. */
export function watchFrontWindow(watching: Watching, tell: (context: BrowserContext) => void): Promise<void> {
  return followWindows(watching, (windows) => {
    const front = windows.find((each) => each.visible && !each.system && identifyApp(each).type === 'browser');
    if (!front || isDenied(front, watching.machine)) return tell(NO_BROWSER);
    const { displayName, title } = describeWindow(front);
    tell({ ...NO_BROWSER, app: displayName, title: shownTitle(title.replace(BROWSER_SUFFIX, '')) });
  });
}
