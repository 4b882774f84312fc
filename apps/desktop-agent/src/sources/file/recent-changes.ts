import { relative, sep } from 'node:path';
import { DEVICE_LIMITS, type FileContext } from '#contracts';
import type { Change } from './tree-watcher.js';

const MAX_CHANGES = 50;
/** Writing a new file takes a while, so changes this soon after it was added still count as `added`. */
const STILL_NEW_MS = 2000;

/** The latest change of each of the files that changed last. */
export class RecentChanges {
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
