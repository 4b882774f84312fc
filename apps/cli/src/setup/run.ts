import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { claudeCodeSettings } from './claude-code.js';
import { opencodePlugin } from './opencode.js';
import { FileFault, type Target } from './target.js';

export interface SetupOptions {
  dir: string;
  url: string;
  dryRun?: boolean;
}

const TARGETS = { 'claude-code': claudeCodeSettings, opencode: opencodePlugin };
const MAX_FILE_BYTES = 1024 * 1024;

/** Returns the exit code. */
export function run(program: keyof typeof TARGETS, options: SetupOptions): number {
  const target = TARGETS[program];
  const file = resolve(options.dir, target.path);
  try {
    setUp(target, file, options);
    return 0;
  } catch (error) {
    const place = error instanceof FileFault ? `${file}${error.line ? `, line ${error.line}` : ''}: ` : '';
    process.stderr.write(`hookline: ${place}${(error as Error).message}\n`);
    return 1;
  }
}

function setUp(target: Target, file: string, { dir, url, dryRun }: SetupOptions): void {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${resolve(dir)} is not a folder; give the project's folder with --dir`);
  }
  const before = readText(file);
  const { text, warnings } = target.merge(before, baseUrl(url));
  for (const warning of warnings) process.stderr.write(`hookline: warning: ${file} ${warning}\n`);
  if (dryRun) {
    process.stderr.write(text === before ? `${file} is already set up.\n` : `Would write ${file}:\n`);
    process.stdout.write(text);
    return;
  }
  if (text !== before) {
    mkdirSync(dirname(file), { recursive: true });
    // In place, so that a link, the owner and the mode stay.
    writeFileSync(file, text);
  }
  process.stdout.write(
    `${text === before ? `${file} is already set up.` : `Wrote ${file}.`}\n` +
      `Start ${target.title} with HOOKLINE_API_KEY set to a key that has only the scope events.\n`,
  );
}

function readText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new FileFault('it must be a file of at most 1 MiB');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new FileFault('it is not UTF-8; save it as UTF-8 and run this again');
  return bytes.toString();
}

function baseUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('--url or HOOKLINE_URL must start with http:// or https://, as in http://127.0.0.1:4665');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new Error('--url or HOOKLINE_URL is written into the project, so it must have no password, query or "#"');
  }
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '').replace(/\/v1(\/adapters\/[\w-]+)?$/, '');
}
