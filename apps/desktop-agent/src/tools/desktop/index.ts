import type { ToolGroup } from '../tool.js';
import { desktopObstacle } from './access.js';
import { click, focus, hotkey, type } from './acting.js';
import { listWindows, screenshot } from './looking.js';
import { lastViews } from './screenshot.js';

export const desktopTools: ToolGroup = {
  name: 'desktop',
  tools: [listWindows, focus, click, type, hotkey, screenshot],
  isAllowed: (machine) => machine.permissions.desktop,
  obstacle: desktopObstacle,
  release(runId) {
    if (runId === undefined) lastViews.clear();
    else lastViews.delete(runId);
    return Promise.resolve();
  },
};
