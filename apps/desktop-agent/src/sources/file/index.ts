import { realpath, stat } from 'node:fs/promises';
import { Confinement } from '../../files/confinement.js';
import { expandHome } from '../../files/path-rule.js';
import { defineSource } from '../source.js';
import { RecentChanges } from './recent-changes.js';
import { TreeWatcher } from './tree-watcher.js';

export const fileSource = defineSource({
  name: 'file',
  description: 'The names of the files that changed last under a folder.',
  target: {
    placeholder: 'dir',
    async resolve(typed, machine) {
      const folder = await realpath(expandHome(typed)).catch(() => undefined);
      if (!folder || !(await stat(folder)).isDirectory()) throw new Error(`there is no folder "${typed}" to watch`);
      const confinement = await Confinement.of(machine);
      if (confinement.hides(folder)) throw new Error(`${typed} holds the desktop agent's own files`);
      if (confinement.closesFolder(folder)) throw new Error(`${typed} holds credentials, so it is not watched`);
      return folder;
    },
  },
  async connect(watching, folder) {
    const confinement = await Confinement.of(watching.machine);
    const recent = new RecentChanges(folder);
    const tree: TreeWatcher = new TreeWatcher(folder, {
      hides: (path) => confinement.hides(path) || confinement.closesFolder(path),
      changed(path, change) {
        if (!confinement.closesName(path)) recent.add(path, change);
      },
      rulesChanged: () => recent.forget((path) => tree.isIgnored(path)),
      batchEnded: () => watching.report(recent.context()),
      failed(error) {
        tree.close();
        watching.fail(error);
      },
    });
    watching.signal.throwIfAborted();
    watching.signal.addEventListener('abort', () => tree.close(), { once: true });
    try {
      await tree.start();
    } catch (error) {
      tree.close();
      throw error;
    }
    watching.report(recent.context());
  },
});
