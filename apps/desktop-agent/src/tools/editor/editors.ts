import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, win32 } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { childEnvironment } from '../shell/environment.js';
import { ToolFailure } from '../tool.js';

export const EDITOR_NAMES = ['cursor', 'vscode'] as const;

/** A launcher that still runs after this long is the editor itself. */
const HANDOVER_MS = 5000;

export type EditorName = (typeof EDITOR_NAMES)[number];

interface Editor {
  displayName: string;
  /** Its launcher on PATH. */
  command: string;
  /** Its folder among the user's application data. */
  dataFolder: string;
  macApp: string;
}

export const EDITORS: Record<EditorName, Editor> = {
  cursor: { displayName: 'Cursor', command: 'cursor', dataFolder: 'Cursor', macApp: 'Cursor.app' },
  vscode: { displayName: 'Visual Studio Code', command: 'code', dataFolder: 'Code', macApp: 'Visual Studio Code.app' },
};

interface Program {
  file: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

/** The editor's installed launchers, in the order of PATH. */
export function findLaunchers(editor: EditorName): string[] {
  const { command, macApp } = EDITORS[editor];
  // A relative entry would run a file from whatever folder the agent was started in.
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  if (process.platform === 'darwin') folders.push(join('/Applications', macApp, 'Contents/Resources/app/bin'));
  const file = process.platform === 'win32' ? `${command}.cmd` : command;
  return folders.map((folder) => join(folder, file)).filter(existsSync);
}

/**
 * The program that a `.cmd` launcher starts. Running the launcher itself would let cmd.exe interpret `&` and `%` in a
 * file's name.
 */
export function parseCmdLauncher(launcher: string, script: string): Program {
  const [, program, entry] = /"%~dp0([^"%]+\.exe)"\s+"%~dp0([^"%]+\.js)"/i.exec(script) ?? [];
  if (!program || !entry) throw new ToolFailure('other', `${launcher} is not the launcher that the editor installs`);
  const beside = (path: string): string => win32.join(win32.dirname(launcher), path);
  return { file: beside(program), args: [beside(entry)], env: { ELECTRON_RUN_AS_NODE: '1', VSCODE_DEV: undefined } };
}

export async function launch(launcher: string, args: string[]): Promise<void> {
  const program: Program = launcher.endsWith('.cmd')
    ? parseCmdLauncher(launcher, await readFile(launcher, 'utf8'))
    : { file: launcher, args: [] };
  const env = { ...childEnvironment(), ...program.env };
  const child = spawn(program.file, [...program.args, ...args], { env, stdio: 'ignore', detached: true });
  try {
    await Promise.race([once(child, 'exit'), delay(HANDOVER_MS, undefined, { ref: false })]);
  } catch (error) {
    throw new ToolFailure('other', `${launcher} could not be started: ${(error as Error).message}`);
  } finally {
    child.unref();
  }
  const failure = child.signalCode ?? child.exitCode;
  if (failure) throw new ToolFailure('other', `${launcher} failed (${failure})`);
}

interface StoredWindow {
  folder?: unknown;
  workspaceIdentifier?: { configURIPath?: unknown };
}

interface Storage {
  windowsState?: { lastActiveWindow?: StoredWindow; openedWindows?: StoredWindow[] };
}

function applicationData(): string {
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/**
 * The folders and workspace files of an editor's windows, the last active first; a remote one is a URI. The editor
 * stores them whenever a window loses the focus, and keeps them after it quits.
 */
export async function storedProjects(editor: EditorName): Promise<string[]> {
  const file = join(applicationData(), EDITORS[editor].dataFolder, 'User', 'globalStorage', 'storage.json');
  try {
    const { windowsState = {} } = JSON.parse((await readFile(file, 'utf8')).trim()) as Storage;
    const uris = [windowsState.lastActiveWindow, ...(windowsState.openedWindows ?? [])]
      .map((window) => window?.folder ?? window?.workspaceIdentifier?.configURIPath)
      .filter((uri) => typeof uri === 'string');
    return [...new Set(uris)].map((uri) => (uri.startsWith('file:') ? fileURLToPath(uri) : decodeURIComponent(uri)));
  } catch {
    // Not installed, never started, or a format that this release does not know.
    return [];
  }
}
