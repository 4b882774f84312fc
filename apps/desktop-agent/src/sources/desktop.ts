import { followWindows } from '../windows/follow.js';
import { desktopContext } from '../windows/window-list.js';
import { defineSource } from './source.js';

export const desktopSource = defineSource({
  name: 'desktop',
  description: 'The active window, and the list of visible ones.',
  connect(host) {
    return followWindows(host, (windows) => host.report(desktopContext(windows, host.machine)));
  },
});
