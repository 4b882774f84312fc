import { basename, dirname, join, relative, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Flag, Text } from '#contracts';
import type { Confinement } from '../../files/confinement.js';
import { IgnoreRules } from '../../files/gitignore.js';
import { statEntry, withFile } from '../../files/held.js';
import { isWithin } from '../../files/path-rule.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool } from './file-tool.js';
import { isBinaryFile, linesOf } from './lines.js';
import { entriesOf, FolderInput } from './list.js';
import { type Finder, globFinder, literalFinder, MAX_REGEX_LINE, regexFinder } from './patterns.js';

const MAX_MATCHES = 100;
const MAX_SECONDS = 20;
const EXCERPT = 240;
const SLICE_MS = 20;

class SearchInput extends FolderInput {
  @Text({ description: 'Text to find in a line. Unset: find files by name.', min: 1, max: 500, optional: true })
  query?: string;

  @Text({ description: 'Only such files: `*.md`, `src/**/*.{ts,tsx}`.', min: 1, max: 200, optional: true })
  glob?: string;

  @Flag({ description: `The query is RE2, tried on a line's first ${MAX_REGEX_LINE} characters.`, optional: true })
  regex?: boolean;

  @Flag({ description: 'Tell upper case from lower in the query.', optional: true, default: false })
  caseSensitive?: boolean;

  @Flag({ description: 'Also look in .git and in what .gitignore names.', optional: true, default: false })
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
  async run({ path = '.', query, glob, regex, caseSensitive = false, includeIgnored }, confinement, signal, machine) {
    const root = await confinement.target(path);
    const named = glob ? await globFinder(glob) : () => 0;
    const find = query ? await (regex ? regexFinder : literalFinder)(query, caseSensitive) : undefined;
    const search = new Search(confinement, signal, find, (file) =>
      named(relative(root, file).replaceAll(sep, '/') || basename(file)),
    );
    const rules = includeIgnored ? undefined : await rulesAbove(root, machine.permissions.folders);
    try {
      if ((await statEntry(root)).isDirectory()) await search.folder(root, rules);
      else await search.file(root);
    } catch (error) {
      if (!(error instanceof Enough)) throw error;
      return { ...search.found, incomplete: `stopped after ${error.message}; narrow the search` };
    }
    return search.found;
  },
});

async function rulesAbove(place: string, allowed: readonly string[]): Promise<IgnoreRules> {
  const parent = dirname(place);
  if (parent === place || !allowed.some((folder) => isWithin(folder, parent))) return IgnoreRules.NONE;
  return (await rulesAbove(parent, allowed)).enter(parent);
}

class Enough extends Error {}

class Search {
  readonly found: { matches: Match[]; unreadable?: number; credentialFilesSkipped?: number } = { matches: [] };
  readonly #started = performance.now();
  #rested = this.#started;

  constructor(
    private readonly confinement: Confinement,
    private readonly signal: AbortSignal,
    private readonly find: Finder | undefined,
    private readonly named: Finder,
  ) {}

  async folder(folder: string, above: IgnoreRules | undefined): Promise<void> {
    const rules = await above?.enter(folder);
    for (const entry of await entriesOf(folder, this.confinement)) {
      if (this.#tired) await this.#rest();
      const place = join(folder, entry.name);
      if (rules?.ignores(place, entry.isDirectory())) continue;
      try {
        if (entry.isDirectory()) await this.folder(place, rules);
        else if (entry.isFile()) await this.file(place);
      } catch (error) {
        if (this.signal.aborted || !(error instanceof ToolFailure || 'errno' in (error as Error))) throw error;
        this.found.unreadable = (this.found.unreadable ?? 0) + 1;
      }
    }
  }

  async file(path: string): Promise<void> {
    const { find } = this;
    if (this.named(path) < 0) return;
    if (find ? await this.confinement.closesFile(path) : this.confinement.closesName(path)) {
      this.found.credentialFilesSkipped = (this.found.credentialFilesSkipped ?? 0) + 1;
      return;
    }
    if (!find) return this.#add({ path });
    await withFile(path, async (file) => {
      if (await isBinaryFile(file)) return;
      let line = 0;
      for await (const lines of linesOf(file, this.signal)) {
        if (this.#tired) await this.#rest();
        for (const text of lines) {
          if (this.#tired) await this.#rest();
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
    if (this.found.matches.length === MAX_MATCHES) throw new Enough(`${MAX_MATCHES} matches`);
    this.found.matches.push(match);
  }

  get #tired(): boolean {
    return performance.now() - this.#rested > SLICE_MS;
  }

  /** Lets heartbeats and cancellations through. */
  async #rest(): Promise<void> {
    await setImmediate();
    this.signal.throwIfAborted();
    this.#rested = performance.now();
    if (this.#rested - this.#started > MAX_SECONDS * 1000) throw new Enough(`${MAX_SECONDS} seconds`);
  }
}
