import { basename, dirname, join, relative, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Flag, Text } from '#contracts';
import { IgnoreRules } from '../../files/gitignore.js';
import type { PathGuard } from '../../files/path-guard.js';
import { isWithin } from '../../files/paths.js';
import { statEntry, withFile } from '../../files/safe-access.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool } from './file-tool.js';
import { FolderInput, listEntries } from './list.js';
import { isBinaryFile, readLines } from './read.js';

const MAX_MATCHES = 100;
const MAX_SECONDS = 20;
const EXCERPT = 240;
const SLICE_MS = 20;

const MAX_PROGRAM = 1000;
const MAX_REGEX_LINE = 10_000;

class SearchInput extends FolderInput {
  @Text({ description: 'Text to find in a line. Unset: find files by name.', min: 1, max: 500, optional: true })
  query?: string;

  @Text({ description: 'Only such files: `*.md`, `src/**/*.{ts,tsx}`.', min: 1, max: 200, optional: true })
  glob?: string;

  @Flag({ description: `The query is RE2, tried on a line's first ${MAX_REGEX_LINE} characters.`, optional: true })
  regex?: boolean;

  @Flag({ description: 'Tell upper case from lower in the query.', default: false })
  caseSensitive?: boolean;

  @Flag({ description: 'Also look in .git and in what .gitignore names.', default: false })
  includeIgnored?: boolean;
}

interface Match {
  path: string;
  line?: number;
  text?: string;
}

export const searchTool = defineFileTool({
  name: 'file_search',
  description: `Finds lines in text files, or files by name, on the user's computer. It follows no links, and stops after ${MAX_MATCHES} matches or ${MAX_SECONDS} seconds.`,
  input: SearchInput,
  readOnly: true,
  timeoutMs: (MAX_SECONDS + 10) * 1000,
  async run({ path = '.', query, glob, regex, caseSensitive = false, includeIgnored }, guard, signal, machine) {
    const root = await guard.resolveTarget(path);
    const matchName = glob ? await globFinder(glob) : () => 0;
    const find = query ? await (regex ? regexFinder : literalFinder)(query, caseSensitive) : undefined;
    const search = new Search(guard, signal, find, (file) =>
      matchName(relative(root, file).replaceAll(sep, '/') || basename(file)),
    );
    const rules = includeIgnored ? undefined : await rulesAbove(root, machine.permissions.folders);
    try {
      if ((await statEntry(root)).isDirectory()) await search.folder(root, rules);
      else await search.file(root);
    } catch (error) {
      if (!(error instanceof SearchLimitReached)) throw error;
      return { ...search.found, incomplete: `stopped after ${error.message}; narrow the search` };
    }
    return search.found;
  },
});

async function rulesAbove(fullPath: string, allowed: readonly string[]): Promise<IgnoreRules> {
  const parent = dirname(fullPath);
  if (parent === fullPath || !allowed.some((folder) => isWithin(folder, parent))) return IgnoreRules.NONE;
  return (await rulesAbove(parent, allowed)).enter(parent);
}

class SearchLimitReached extends Error {}

class Search {
  readonly found: { matches: Match[]; unreadable?: number; credentialFilesSkipped?: number } = { matches: [] };
  readonly #started = performance.now();
  #yieldedAt = this.#started;

  constructor(
    private readonly guard: PathGuard,
    private readonly signal: AbortSignal,
    private readonly find: Finder | undefined,
    private readonly matchName: Finder,
  ) {}

  async folder(folder: string, above: IgnoreRules | undefined): Promise<void> {
    const rules = await above?.enter(folder);
    for (const entry of await listEntries(folder, this.guard)) {
      if (this.#shouldYield) await this.#yield();
      const fullPath = join(folder, entry.name);
      if (rules?.ignores(fullPath, entry.isDirectory())) continue;
      try {
        if (entry.isDirectory()) await this.folder(fullPath, rules);
        else if (entry.isFile()) await this.file(fullPath);
      } catch (error) {
        if (this.signal.aborted || !(error instanceof ToolFailure || 'errno' in (error as Error))) throw error;
        this.found.unreadable = (this.found.unreadable ?? 0) + 1;
      }
    }
  }

  async file(path: string): Promise<void> {
    const { find } = this;
    if (this.matchName(path) < 0) return;
    if (find ? await this.guard.blocksFile(path) : this.guard.blocksName(path)) {
      this.found.credentialFilesSkipped = (this.found.credentialFilesSkipped ?? 0) + 1;
      return;
    }
    if (!find) return this.#add({ path });
    await withFile(path, async (file) => {
      if (await isBinaryFile(file)) return;
      let line = 0;
      for await (const lines of readLines(file, this.signal)) {
        if (this.#shouldYield) await this.#yield();
        for (const text of lines) {
          if (this.#shouldYield) await this.#yield();
          line++;
          const at = find(text.endsWith('\n') ? text.slice(0, -1) : text);
          if (at < 0) continue;
          const from = Math.max(0, at - EXCERPT / 2);
          const excerpt = text.slice(from, from + EXCERPT);
          this.#add({ path, line, text: excerpt.trimEnd().toWellFormed() });
        }
      }
    });
  }

  #add(match: Match): void {
    if (this.found.matches.length === MAX_MATCHES) throw new SearchLimitReached(`${MAX_MATCHES} matches`);
    this.found.matches.push(match);
  }

  get #shouldYield(): boolean {
    return performance.now() - this.#yieldedAt > SLICE_MS;
  }

  /** Lets heartbeats and cancellations through. */
  async #yield(): Promise<void> {
    await setImmediate();
    this.signal.throwIfAborted();
    this.#yieldedAt = performance.now();
    if (this.#yieldedAt - this.#started > MAX_SECONDS * 1000) throw new SearchLimitReached(`${MAX_SECONDS} seconds`);
  }
}

/** Where in the text the first match starts, or -1. */
export type Finder = (text: string) => number;

function literalFinder(sought: string, caseSensitive: boolean): Finder {
  const lower = sought.toLowerCase();
  return caseSensitive ? (text) => text.indexOf(sought) : (text) => text.toLowerCase().indexOf(lower);
}

/** Uses a linear-time engine, and limits the size of both the pattern and the line. */
async function regexFinder(source: string, caseSensitive: boolean): Promise<Finder> {
  const { RE2JS } = await import('re2js');
  try {
    const pattern = RE2JS.compile(source, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
    if (pattern.programSize() > MAX_PROGRAM) throw new Error('it is too large; use smaller repeat counts');
    return (text) => {
      const matcher = pattern.matcher(text.slice(0, MAX_REGEX_LINE));
      return matcher.find() ? matcher.start() : -1;
    };
  } catch (error) {
    throw new ToolFailure('invalid_input', `the pattern cannot be used: ${(error as Error).message}`);
  }
}

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

/** Matches paths that use "/". A glob with no "/" matches the file's name alone. */
export function globFinder(glob: string): Promise<Finder> {
  return regexFinder(`${glob.includes('/') ? '^' : '(?:^|/)'}${globToRegex(glob.replace(/^\.?\//, ''))}$`, false);
}

function globToRegex(glob: string): string {
  return glob.replaceAll(/\*\*\/?|\{[^{}]*\}|[$()*+.?[\\\]^{|}]/g, (token) => {
    if (token.length === 1 || !token.startsWith('{')) return WILDCARDS[token] ?? `\\${token}`;
    return `(?:${token.slice(1, -1).split(',').map(globToRegex).join('|')})`;
  });
}
