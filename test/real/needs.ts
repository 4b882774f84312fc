import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, test } from 'vitest';
import { findOnPath } from '../support/programs.js';

/** A program or file that a check needs, and does not download. */
export interface Need {
  /** The variable that gives its path. */
  variable: string;
  /** The name to look for on PATH when the variable is unset. */
  command?: string;
  /** Where it comes from, as in "pip install openviking". */
  install: string;
}

/** A suite that is given the path of all that it needs. If any is missing, it is one skipped test that names them. */
export function describeWith<Name extends string>(
  title: string,
  needs: Record<Name, Need>,
  suite: (paths: Record<Name, string>) => void,
): void {
  const found = Object.entries<Need>(needs).map(([name, need]) => ({ name, need, path: locate(need) }));
  const missing = found.filter(({ path }) => !path).map(({ need }) => advice(need));
  if (missing.length > 0) test(title, ({ skip }) => skip(missing.join('; ')));
  else describe(title, () => suite(Object.fromEntries(found.map(({ name, path }) => [name, path])) as any));
}

function locate({ variable, command }: Need): string | undefined {
  const given = process.env[variable];
  if (!given) return command && findOnPath(command);
  if (!existsSync(given)) throw new Error(`${variable} is ${given}, which does not exist`);
  return resolve(given);
}

function advice({ variable, command, install }: Need): string {
  return `needs ${command ? `${command} on PATH, or ` : ''}${variable} (${install})`;
}
