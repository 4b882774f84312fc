import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { messageOf } from '#contracts';
import { Failure } from '../api/failure.js';

export interface ListenState {
  tenantId: string;
  cursor: string;
  /** Those after the cursor that have been forwarded. */
  done: string[];
  /** Only one that `listen` made itself. */
  secret?: string;
}

export function readState(file: string | undefined): ListenState | undefined {
  if (file === undefined || !existsSync(file)) return undefined;
  try {
    const state = JSON.parse(readFileSync(file, 'utf8').trim()) as ListenState;
    if (typeof state.tenantId === 'string' && typeof state.cursor === 'string' && Array.isArray(state.done))
      return state;
  } catch {
    // Reported below, without the parser's quote of a file that may hold a secret.
  }
  throw new Failure(`${file} is not a state file of hookline listen; name another with --state`);
}

export function writeState(file: string | undefined, state: ListenState): void {
  if (file === undefined) return;
  try {
    const draft = `${file}.${process.pid}.tmp`;
    writeFileSync(draft, `${JSON.stringify(state)}\n`, { mode: 0o600 });
    renameSync(draft, file);
  } catch (error) {
    throw new Failure(`cannot write ${file}: ${messageOf(error)}`);
  }
}
