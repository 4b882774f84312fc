import type { AppContext } from '#contracts';
import { readEditorTitle } from '../windows/editor-title.js';
import { findWindow } from '../windows/find-window.js';
import { followWindows } from '../windows/follow.js';
import { describeWindow, isDenied } from '../windows/window-list.js';
import { defineSource } from './source.js';

export const appSource = defineSource({
  name: 'app',
  description: "One window, named by its id or by part of its title or app. An editor's adds its file and project.",
  target: {
    placeholder: 'window',
    isFleeting: true,
    async resolve(typed, machine) {
      const desktop = await machine.desktop();
      return findWindow(typed, await desktop.windows(), machine).id;
    },
  },
  connect(watching, id) {
    let owner: number | null | undefined;
    return followWindows(watching, (windows) => {
      const window = windows.find((each) => each.id === id);
      // Window ids are reused, and the user chose to share this window, not a later one with the same id.
      if (!window || (owner !== undefined && window.pid !== owner)) return watching.end();
      owner = window.pid;
      if (isDenied(window, watching.machine)) return watching.report({});
      const described = describeWindow(window);
      watching.report({ ...described, ...readEditorTitle(described) } satisfies AppContext);
    });
  },
});
