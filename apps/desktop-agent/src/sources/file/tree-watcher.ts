// Watches a folder and all under it with chokidar, leaving out what the `.gitignore` files name.
//
// Events are collected for a moment and then reported as one batch, so that saving through a temporary file is one
// change. chokidar cannot change its filter while it runs, so when a `.gitignore` changes, a new watcher scans the
// tree and then replaces the old one.
//
// The same rescan mends two cases that chokidar gets wrong when the swap is quick. It does not watch a folder that
// takes the place of a file, and it follows a link that takes the place of a folder.
import { constants, lstatSync, type Stats } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { attempt, type FileContext } from '#contracts';
import { coalesce } from '../../coalesce.js';
import { IgnoreRules } from '../../files/gitignore.js';
import { isWithin } from '../../files/paths.js';

export type Change = FileContext['changes'][number]['change'];

const WATCH_LIMITS = { folders: 10_000, files: 200_000 };
/** A batch ends after this long with no event, or else at its time limit. */
const QUIET_MS = 100;
const MAX_BATCH_MS = 1000;

type KnownPaths = Record<keyof typeof WATCH_LIMITS, Set<string>>;

export interface TreeListener {
  /** Whether to leave this path out, whatever the `.gitignore` files say. */
  hides(path: string): boolean;
  changed(path: string, change: Change): void;
  /** Files that were reported earlier may now be ignored. */
  rulesChanged(): void;
  /** All the changes of a batch have been reported. */
  batchEnded(): void;
  failed(error: Error): void;
}

export class TreeWatcher {
  /** There are two while a new one scans the tree. */
  readonly #watchers = new Set<FSWatcher>();
  readonly #rulesByFolder = new Map<string, IgnoreRules>();
  readonly #closing = new AbortController();
  readonly #flush = coalesce(() => this.#reportBatch());
  #batch = new Map<string, Change>();
  /** The folders that took the place of a file during this batch. */
  readonly #swappedFolders: string[] = [];
  #batchDeadline?: number;
  #timer?: NodeJS.Timeout;
  #rootInode?: number;

  constructor(
    private readonly root: string,
    private readonly listener: TreeListener,
    private readonly limits = WATCH_LIMITS,
  ) {}

  async start(): Promise<void> {
    const stats = await statReadable(this.root);
    if (!stats?.isDirectory()) throw new Error(`${this.root} is not a folder that can be read`);
    this.#rootInode = stats.ino;
    await this.#replaceWatcher();
  }

  close(): void {
    this.#closing.abort();
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers) void watcher.close();
  }

  /** Whether a `.gitignore` names this path, or a folder that it is in. */
  isIgnored(path: string, isFolder = false): boolean {
    if (path === this.root) return false;
    const parent = dirname(path);
    return this.isIgnored(parent, true) || this.#rulesIn(parent).ignores(path, isFolder);
  }

  /** The files in `newFolders` are reported as added. The rest of what the scan finds was there before. */
  async #replaceWatcher(newFolders: string[] = []): Promise<void> {
    const { signal } = this.#closing;
    signal.throwIfAborted();
    const known = { folders: new Set<string>(), files: new Set<string>() };
    const watcher = watch(this.root, {
      ignored: (path, stats) => {
        // No event tells of this swap.
        if (stats?.isDirectory() && known.files.delete(path)) {
          this.#swappedFolders.push(path);
          this.#addToBatch('unlink', path);
        }
        return this.#skips(path, stats);
      },
      // One system watch for each folder, so that an ignored folder costs nothing.
      backend: 'native',
      followSymlinks: false,
      ignorePermissionErrors: true,
      // This option would also hide backup and swap files. The batches do its job.
      atomic: false,
    });
    this.#watchers.add(watcher);
    await new Promise<void>((resolve, reject) => {
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      let isReady = false;
      const fail = (error: Error): void => (isReady ? this.listener.failed(error) : reject(error));
      this.#enforceLimits(watcher, known, fail);
      watcher
        .on('error', (error) => fail(explainWatchError(error as NodeJS.ErrnoException, this.root)))
        .on('all', (event, path) => {
          // Until it is ready, it reports every file that it finds as added.
          const isNews = isReady || event === 'change' || event === 'unlink';
          if (isNews || newFolders.some((folder) => isWithin(folder, path))) this.#addToBatch(event, path);
        })
        .once('ready', () => {
          isReady = true;
          signal.removeEventListener('abort', abort);
          resolve();
        });
    });
    for (const old of this.#watchers) if (old !== watcher && this.#watchers.delete(old)) void old.close();
  }

  /** chokidar asks first with no `stats`, and also about the folders above the root. */
  #skips(path: string, stats?: Stats): boolean {
    if (path === this.root || !isWithin(this.root, path)) return false;
    if (this.listener.hides(path)) return true;
    // A `.gitignore` is watched even if it names itself.
    return !!stats && !isGitignore(path) && this.#rulesIn(dirname(path)).ignores(path, stats.isDirectory());
  }

  #rulesIn(folder: string): IgnoreRules {
    let rules = this.#rulesByFolder.get(folder);
    if (!rules) {
      rules = (folder === this.root ? IgnoreRules.NONE : this.#rulesIn(dirname(folder))).enterSync(folder);
      this.#rulesByFolder.set(folder, rules);
    }
    return rules;
  }

  #enforceLimits(watcher: FSWatcher, known: KnownPaths, fail: (error: Error) => void): void {
    const add = (what: keyof KnownPaths, path: string): void => {
      if (known[what].add(path).size <= this.limits[what]) return;
      const advice = 'watch a smaller folder, or name some in a .gitignore';
      fail(new Error(`${this.root} holds more than ${this.limits[what]} ${what}; ${advice}`));
    };
    watcher.on('add', (path) => add('files', path)).on('unlink', (path) => known.files.delete(path));
    watcher.on('addDir', (path) => add('folders', path)).on('unlinkDir', (path) => known.folders.delete(path));
  }

  #isBehindLink(folder: string): boolean {
    if (folder === this.root) return false;
    return attempt(() => lstatSync(folder).isSymbolicLink()) || this.#isBehindLink(dirname(folder));
  }

  #addToBatch(event: string, path: string): void {
    const earlier = this.#batch.get(path);
    if (event === 'unlink' && earlier === 'added') this.#batch.delete(path);
    else if (event === 'unlink') this.#batch.set(path, 'removed');
    else if (event === 'add') this.#batch.set(path, earlier === 'removed' ? 'changed' : 'added');
    else if (event === 'change') this.#batch.set(path, earlier === 'added' ? 'added' : 'changed');
    this.#batchDeadline ??= performance.now() + MAX_BATCH_MS;
    if (performance.now() + QUIET_MS > this.#batchDeadline) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#batchDeadline = undefined;
      this.#flush().catch((error: Error) => this.#closing.signal.aborted || this.listener.failed(error));
    }, QUIET_MS);
  }

  async #reportBatch(): Promise<void> {
    const batch = this.#batch;
    this.#batch = new Map();
    const swappedFolders = this.#swappedFolders.splice(0);
    if ((await statReadable(this.root))?.ino !== this.#rootInode) throw new Error(`${this.root} was deleted or moved`);
    // The rules are read again first, so that nothing is reported which the same batch has ignored.
    this.#rulesByFolder.clear();
    const folders = new Set([...batch.keys()].map(dirname));
    const linked = new Set([...folders].filter((folder) => this.#isBehindLink(folder)));
    for (const [path, change] of batch) if (change !== 'removed' && linked.has(dirname(path))) batch.delete(path);
    if (linked.size > 0 || swappedFolders.length > 0 || [...batch.keys()].some(isGitignore)) {
      await this.#replaceWatcher(swappedFolders);
      this.listener.rulesChanged();
    }
    this.#closing.signal.throwIfAborted();
    for (const [path, change] of batch) if (!this.isIgnored(path)) this.listener.changed(path, change);
    this.listener.batchEnded();
  }
}

function isGitignore(path: string): boolean {
  return basename(path) === '.gitignore';
}

function statReadable(path: string): Promise<Stats | undefined> {
  return access(path, constants.R_OK)
    .then(() => lstat(path))
    .catch(() => undefined);
}

function explainWatchError(error: NodeJS.ErrnoException, root: string): Error {
  if (error.code !== 'ENOSPC' && error.code !== 'EMFILE') return error;
  const advice = 'watch less, or on Linux raise fs.inotify.max_user_watches and max_user_instances';
  return new Error(`the system has no file watches left for ${error.path ?? root}; ${advice}`);
}
