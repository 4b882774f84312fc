import { realpath, stat } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { DEVICE_LIMITS, type FileContext } from '#contracts';
import { PathGuard } from '../../files/path-guard.js';
import { expandHome } from '../../files/paths.js';
import { defineSource } from '../source.js';
import { type Change, TreeWatcher } from './tree-watcher.js';

const MAX_CHANGES = 50;
/** Writing a new file takes a while, so changes this soon after it was added still count as `added`. */
const STILL_NEW_MS = 2000;

export const fileSource = defineSource({
  name: 'file',
  description: 'The names of the files that changed last under a folder.',
  target: {
    placeholder: 'dir',
    async resolve(typed, machine) {
      const folder = await realpath(expandHome(typed)).catch(() => undefined);
      if (!folder || !(await stat(folder)).isDirectory()) throw new Error(`there is no folder "${typed}" to watch`);
      const guard = await PathGuard.create(machine);
      if (guard.isInStateFolder(folder)) throw new Error(`${typed} holds the desktop agent's own files`);
      if (guard.blocksFolder(folder)) throw new Error(`${typed} holds credentials, so it is not watched`);
      return folder;
    },
  },
  async connect(host, folder) {
    const guard = await PathGuard.create(host.machine);
    const recent = new RecentChanges(folder);
    const tree: TreeWatcher = new TreeWatcher(folder, {
      hides: (path) => guard.isInStateFolder(path) || guard.blocksFolder(path),
      changed(path, change) {
        if (!guard.blocksName(path)) recent.add(path, change);
      },
      rulesChanged: () => recent.forget((path) => tree.isIgnored(path)),
      batchEnded: () => host.report(recent.context()),
      failed(error) {
        tree.close();
        host.fail(error);
      },
    });
    host.signal.throwIfAborted();
    host.signal.addEventListener('abort', () => tree.close(), { once: true });
    try {
      await tree.start();
    } catch (error) {
      tree.close();
      throw error;
    }
    host.report(recent.context());
  },
});

/** The latest change of each of the files that changed last. */
class RecentChanges {
  readonly #changes = new Map<string, { change: Change; at: Date }>();

  constructor(private readonly folder: string) {}

  add(path: string, change: Change): void {
    const last = this.#changes.get(path);
    if (change === 'changed' && last?.change === 'added' && Date.now() - last.at.getTime() < STILL_NEW_MS) return;
    this.#changes.delete(path);
    this.#changes.set(path, { change, at: new Date() });
    const [oldest] = this.#changes.keys();
    if (oldest && this.#changes.size > MAX_CHANGES) this.#changes.delete(oldest);
  }

  forget(matches: (path: string) => boolean): void {
    for (const path of this.#changes.keys()) if (matches(path)) this.#changes.delete(path);
  }

  context(): FileContext {
    const { folder } = this;
    const changes = [...this.#changes].reverse().map(([path, { change, at }]) => ({
      path: relative(folder, path).replaceAll(sep, '/'),
      change,
      at: at.toISOString(),
    }));
    while (Buffer.byteLength(JSON.stringify({ folder, changes })) > DEVICE_LIMITS.contextBytes) changes.pop();
    return { folder, changes };
  }
}
