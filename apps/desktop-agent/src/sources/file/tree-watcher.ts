import { type FSWatcher, type Stats, watch } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { FileContext } from '#contracts';
import { IgnoreRules } from '../../files/gitignore.js';

export type Change = FileContext['changes'][number]['change'];

const WATCH_LIMITS = { folders: 10_000, files: 200_000 };
const SETTLE_MS = 100;
const GONE = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM']);

interface Folder {
  path: string;
  inode: number;
  above: IgnoreRules;
  rules: IgnoreRules;
  files: Set<string>;
  folders: Map<string, Folder>;
}

export interface TreeListener {
  hides(path: string): boolean;
  changed(path: string, change: Change): void;
  /** It is ignored from now on, with all that it holds. */
  ignored(path: string): void;
  /** A burst is over. */
  settled(): void;
  failed(error: Error): void;
}

/** One system watch for each folder that is not ignored, and none for a file. Idle, it does nothing. */
export class TreeWatcher {
  readonly #watchers = new Map<Folder, FSWatcher>();
  #files = 0;
  #touched = new Map<Folder, Set<string>>();
  #root?: Folder;
  #timer?: NodeJS.Timeout;
  #busy = true;
  #closed = false;

  constructor(
    private readonly path: string,
    private readonly listener: TreeListener,
    private readonly limits = WATCH_LIMITS,
  ) {}

  async start(): Promise<void> {
    const stats = await lookAt(this.path);
    this.#root = stats?.isDirectory() ? await this.#enter(this.path, stats, IgnoreRules.NONE, false) : undefined;
    if (!this.#root) throw new Error(`${this.path} is not a folder that can be read`);
    this.#rest();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #touch(folder: Folder, names: Iterable<string>): void {
    const touched = this.#touched.get(folder) ?? new Set();
    for (const name of names) touched.add(name);
    this.#touched.set(folder, touched);
    if (!this.#busy) this.#rest();
  }

  #rest(): void {
    this.#busy = this.#touched.size > 0;
    if (!this.#busy || this.#closed) return;
    this.#timer = setTimeout(() => void this.#settle().catch((error: Error) => this.listener.failed(error)), SETTLE_MS);
  }

  async #settle(): Promise<void> {
    const touched = this.#touched;
    this.#touched = new Map();
    const stats = await lookAt(this.path);
    if (!stats || stats.ino !== this.#root?.inode) throw new Error(`${this.path} was deleted or moved`);
    // Rules first, from the top down, so that nothing is reported which the same burst has ignored.
    const folders = [...touched].sort(([a], [b]) => a.path.length - b.path.length);
    for (const [folder, names] of folders) if (names.has('.gitignore')) await this.#applyRules(folder, touched);
    for (const [folder, names] of folders) {
      for (const name of names) await this.#review(folder, name, true);
      // A deleted folder reports its own name. Made again, it often has its old inode, but never its old watch.
      const renewed = names.has(basename(folder.path)) && this.#watchers.has(folder) && this.#watch(folder);
      if (renewed) await this.#scan(folder, () => true);
    }
    if (!this.#closed) this.listener.settled();
    this.#rest();
  }

  async #enter(path: string, stats: Stats, above: IgnoreRules, announce: boolean): Promise<Folder | undefined> {
    if (this.#closed) return undefined;
    if (this.#watchers.size >= this.limits.folders) throw this.#tooMany('folders');
    const folder: Folder = { path, inode: stats.ino, above, rules: above, files: new Set(), folders: new Map() };
    if (!this.#watch(folder)) return undefined;
    folder.rules = await above.entering(path);
    await this.#scan(folder, () => announce);
    return folder;
  }

  /** Replaces any watch that the folder has. False if it is gone or may not be read. */
  #watch(folder: Folder): boolean {
    try {
      const watcher = watch(folder.path);
      // With no name, the system has lost events. An error is how Windows says that the folder is gone.
      watcher.on('change', (_, name) => this.#touch(folder, [name ? String(name) : '.gitignore']));
      watcher.on('error', () => this.#touch(folder, [basename(folder.path)]));
      this.#watchers.get(folder)?.close();
      this.#watchers.set(folder, watcher);
      return true;
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (GONE.has(code)) return false;
      throw code === 'ENOSPC' || code === 'EMFILE' ? outOfWatches(folder.path) : error;
    }
  }

  /** Takes in what the folder holds and is not yet known. */
  async #scan(folder: Folder, announces: (name: string) => boolean): Promise<void> {
    for (const entry of await readdir(folder.path, { withFileTypes: true }).catch(() => [])) {
      const { name } = entry;
      if (folder.files.has(name) || folder.folders.has(name)) continue;
      if (entry.isDirectory()) await this.#review(folder, name, announces(name));
      else if (!this.#skips(folder, name, false)) this.#addFile(folder, name, announces(name));
    }
  }

  async #applyRules(folder: Folder, touched: Map<Folder, Set<string>>): Promise<void> {
    if (!this.#watchers.has(folder)) return;
    folder.rules = await folder.above.entering(folder.path);
    for (const name of [...folder.files, ...folder.folders.keys()]) {
      if (!this.#skips(folder, name, folder.folders.has(name))) continue;
      this.#drop(folder, name, false);
      this.listener.ignored(join(folder.path, name));
    }
    for (const inner of folder.folders.values()) {
      inner.above = folder.rules;
      await this.#applyRules(inner, touched);
    }
    // What is merely no longer ignored has not changed.
    await this.#scan(folder, (name) => touched.get(folder)?.has(name) ?? false);
  }

  /** Compares a name on the disk with what is known of it. */
  async #review(folder: Folder, name: string, announce: boolean): Promise<void> {
    const path = join(folder.path, name);
    const stats = await lookAt(path);
    if (!this.#watchers.has(folder)) return;
    if (!stats || this.#skips(folder, name, stats.isDirectory())) return this.#drop(folder, name, true);
    if (stats.isDirectory()) {
      if (folder.folders.get(name)?.inode === stats.ino) return;
      this.#drop(folder, name, true);
      const inner = await this.#enter(path, stats, folder.rules, announce);
      if (inner) folder.folders.set(name, inner);
    } else if (folder.files.has(name)) {
      this.listener.changed(path, 'changed');
    } else {
      this.#drop(folder, name, true);
      this.#addFile(folder, name, announce);
    }
  }

  #addFile(folder: Folder, name: string, announce: boolean): void {
    if (++this.#files > this.limits.files) throw this.#tooMany('files');
    folder.files.add(name);
    if (announce) this.listener.changed(join(folder.path, name), 'added');
  }

  #drop(folder: Folder, name: string, announce: boolean): void {
    if (folder.files.delete(name)) {
      this.#files--;
      if (announce) this.listener.changed(join(folder.path, name), 'removed');
    }
    const inner = folder.folders.get(name);
    if (!inner) return;
    folder.folders.delete(name);
    this.#watchers.get(inner)?.close();
    this.#watchers.delete(inner);
    for (const each of [...inner.files, ...inner.folders.keys()]) this.#drop(inner, each, announce);
  }

  #skips(folder: Folder, name: string, isFolder: boolean): boolean {
    const path = join(folder.path, name);
    return this.listener.hides(path) || folder.rules.ignores(path, isFolder);
  }

  #tooMany(what: keyof typeof WATCH_LIMITS): Error {
    return new Error(
      `${this.path} holds more than ${this.limits[what]} ${what}; watch a smaller folder, or name some in a .gitignore`,
    );
  }
}

function lookAt(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(() => undefined);
}

function outOfWatches(path: string): Error {
  return new Error(
    `the system has no file watches left for ${path}; watch less, or on Linux raise fs.inotify.max_user_watches and max_user_instances`,
  );
}
