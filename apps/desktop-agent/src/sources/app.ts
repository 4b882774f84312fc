import type { AppContext } from '#contracts';
import { parseEditorTitle } from '../windows/editor-title.js';
import { followWindows } from '../windows/follow.js';
import { describeWindow, findWindow, isDenied } from '../windows/window-list.js';
import { defineSource } from './source.js';

export const appSource = defineSource({
  name: 'app',
  description: "One window, named by its id or by part of its title or app. An editor's adds its file and project.",
  target: {
    placeholder: 'window',
    isEphemeral: true,
    async resolve(typed, machine) {
      const desktop = await machine.desktop();
      return findWindow(typed, await desktop.windows(), machine).id;
    },
  },
  connect(host, id) {
    let owner: number | null | undefined;
    return followWindows(host, (windows) => {
      const window = windows.find((each) => each.id === id);
      // Window ids are reused, and the user chose to share this window, not a later one with the same id.
      if (!window || (owner !== undefined && window.pid !== owner)) return host.end();
      owner = window.pid;
      if (isDenied(window, host.machine)) return host.report({});
      const described = describeWindow(window);
      host.report({ ...described, ...parseEditorTitle(described) } satisfies AppContext);
    });
  },
});
