import { followWindows } from '../windows/follow.js';
import { desktopContext } from '../windows/window-list.js';
import { defineSource } from './source.js';

export const desktopSource = defineSource({
  name: 'desktop',
  description: 'The active window, and the list of visible ones.',
  connect(watching) {
    return followWindows(watching, (windows) => watching.report(desktopContext(windows, watching.machine)));
  },
});
