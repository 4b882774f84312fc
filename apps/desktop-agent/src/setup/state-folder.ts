import { randomUUID } from 'node:crypto';
import { mkdir, readFile, realpath, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { attempt, errorMessage } from '#contracts';
import { CommandError } from '#contracts/command';
import { expandHome } from '../files/paths.js';

const FILE = 'device.json';

export interface State {
  installationId: string;
  /** The key is only ever sent to this URL. */
  paired?: { url: string; apiKey: string; codeHash: string };
}

export function resolveStateFolder(given?: string, env = process.env, platform = process.platform): string {
  if (given?.trim() === '') throw new CommandError('--state-dir is empty; give a folder');
  if (given) return resolve(expandHome(given));
  const home = homedir();
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hookline', 'desktop');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', 'hookline', 'desktop');
  const base = env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME) ? env.XDG_STATE_HOME : join(home, '.local/state');
  return join(base, 'hookline', 'desktop');
}

/** Returns its real path. */
export async function makeStateFolder(folder: string): Promise<string> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return await realpath(folder);
  } catch (error) {
    throw stateFolderError(folder, error);
  }
}

/** Only for the process that holds the folder's lock. */
export async function loadState(folder: string): Promise<State> {
  const file = join(folder, FILE);
  const text = await readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw stateFolderError(folder, error);
  });
  if (text === undefined) return saveState(folder, { installationId: randomUUID() });
  const state = attempt(() => parseState(text));
  if (!state) throw new CommandError(`${file} is damaged; delete it and pair again, which makes this a new device`);
  return state;
}

export async function saveState(folder: string, state: State): Promise<State> {
  const draft = join(folder, `${FILE}.${randomUUID()}`);
  try {
    await writeFile(draft, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600, flag: 'wx', flush: true });
    await rename(draft, join(folder, FILE));
  } catch (error) {
    throw stateFolderError(folder, error);
  }
  return state;
}

export function stateFolderError(folder: string, error: unknown): CommandError {
  return new CommandError(
    `the state folder ${folder} cannot be used (${errorMessage(error)}); give another with --state-dir`,
  );
}

function parseState(text: string): State | undefined {
  const state = JSON.parse(text.trim()) as State;
  const { installationId, paired } = state;
  const fields = [installationId, ...(paired ? [paired.url, paired.apiKey] : [])];
  return fields.every((field) => typeof field === 'string' && /^[!-~]{8,}$/.test(field)) ? state : undefined;
}
