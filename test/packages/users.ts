import { execFile } from 'node:child_process';
import { chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { startProcess, type TestProcess } from '../support/processes.js';

export interface User {
  name: string;
  /** Unset for whoever runs the tests. */
  ids?: { uid: number; gid: number };
}

const isRoot = process.getuid?.() === 0;
export const ORDINARY: User = { name: 'an ordinary user', ids: isRoot ? { uid: 65534, gid: 65534 } : undefined };
export const CURRENT: User = isRoot ? { name: 'root' } : ORDINARY;
/** Only root can be both. */
export const USERS = isRoot ? [CURRENT, ORDINARY] : [ORDINARY];

// What `npm run` and Vitest add would lead back to this checkout and its tools.
const PATH = process.env.PATH?.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
const INHERITED = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_registry)|NODE_ENV|NODE_PATH)/.test(name),
);

/** A new folder of this user's, and ways to run programs in it as that user. */
export function placeOf({ ids }: User, cwd: string) {
  mkdirSync(cwd);
  if (ids) chownSync(cwd, ids.uid, ids.gid);
  const home = ids && { HOME: cwd };
  async function run(program: string, ...args: string[]): Promise<string> {
    const env = { ...Object.fromEntries(INHERITED), PATH, ...home };
    const { stdout } = await promisify(execFile)(program, args, { cwd, env, ...ids }).catch((error) => {
      throw new Error(`${error.message}${error.stdout}`);
    });
    return stdout.trim();
  }
  return {
    cwd,
    run,
    /** Makes it an empty project, and installs one package there. */
    async install(source: string): Promise<void> {
      const manifest = join(cwd, 'package.json');
      writeFileSync(manifest, '{}');
      if (ids) chownSync(manifest, ids.uid, ids.gid);
      await run('npm', 'install', '--no-audit', '--no-fund', source);
    },
    /** Stopped when the test ends. */
    start(program: string, ...args: string[]): TestProcess {
      const started = startProcess(program, args, { cwd, env: { PATH, HOME: cwd, PORT: '0' }, ...ids });
      onTestFinished(async () => void (await started.stop()));
      return started;
    },
  };
}

export type Place = ReturnType<typeof placeOf>;
