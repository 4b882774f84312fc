import type { ToolGroup } from '../tool.js';
import { desktopObstacle } from './access.js';
import { click, focus, hotkey, type } from './acting.js';
import { listWindows, screenshot } from './looking.js';
import { lastViews } from './views.js';

export const desktopTools: ToolGroup = {
  name: 'desktop',
  tools: [listWindows, focus, click, type, hotkey, screenshot],
  isAllowed: (machine) => machine.permissions.desktop,
  obstacle: desktopObstacle,
  release(runId) {
    // Only the end of a run clears its screenshot. After a pause, its clicks are still in that screenshot's
    // coordinates.
    if (runId !== undefined) lastViews.delete(runId);
    return Promise.resolve();
  },
};
