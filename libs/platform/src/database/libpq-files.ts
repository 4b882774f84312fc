import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '#contracts';
import { StartupError } from '../settings/startup-error.js';
import { type ConnectionParameters, setParameter } from './connection-url.js';

export type Environment = Readonly<Record<string, string | undefined>>;

const WINDOWS = process.platform === 'win32';
const LINE_END = /\r\n?|\n/;

/** Where psql looks for a file of the user's. */
export function userFile(env: Environment, onUnix: string, onWindows: string): string {
  return WINDOWS ? join(env.APPDATA ?? '', 'postgresql', onWindows) : join(env.HOME ?? homedir(), onUnix);
}

export function readIfThere(path: string): string | undefined {
  return attempt(() => readFileSync(path, 'utf8'));
}

/** The parameters of a section of `pg_service.conf`: the user's, or else the system's. */
export function readService(service: string, env: Environment): ConnectionParameters {
  const own = env.PGSERVICEFILE ?? userFile(env, '.pg_service.conf', '.pg_service.conf');
  const files = [own, join(env.PGSYSCONFDIR ?? '/etc/postgresql-common', 'pg_service.conf')];
  for (const file of files) {
    const lines = (readIfThere(file) ?? '').split(LINE_END).map((line) => line.trim());
    const start = lines.findIndex((line) => line.startsWith(`[${service}]`));
    if (start === -1) continue;
    const parameters: ConnectionParameters = {};
    for (let at = start + 1; at < lines.length && !lines[at]!.startsWith('['); at++) {
      if (!lines[at] || lines[at]!.startsWith('#')) continue;
      const [, name, value] = /^(\w+)\s*=\s*(.*)$/.exec(lines[at]!) ?? [];
      try {
        if (!name) throw new Error('is not name=value');
        setParameter(parameters, name, value!);
      } catch (error) {
        throw new StartupError(`Line ${at + 1} of ${file} ${(error as Error).message}`);
      }
    }
    return parameters;
  }
  throw new StartupError(`The PostgreSQL service "${service}" is not defined in ${files.join(' or ')}`);
}

/** From a `.pgpass` file. `wanted` has the values that fit each of its fields: host, port, database and user. */
export function lookUpPassword(file: string, wanted: string[][]): string | undefined {
  const text = readIfThere(file);
  if (text === undefined) return undefined;
  if (!WINDOWS && statSync(file).mode & 0o077) throw new Error(`others can read ${file}; run chmod 600 on it`);
  for (const line of text.replace(/^\uFEFF/, '').split(LINE_END)) {
    const fields = [...`${line}:`.matchAll(/((?:\\.|[^:\\])*):/gy)].map(([, field]) => field!);
    const plain = fields.map((field) => field.replace(/\\(.)/g, '$1'));
    if (plain[4] && wanted.every((values, at) => fields[at] === '*' || values.includes(plain[at]!))) return plain[4];
  }
  return undefined;
}
