import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, isAbsolute, join, win32 } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { childEnvironment } from '../shell/environment.js';
import { ToolFailure } from '../tool.js';
import { type EditorName, EDITORS } from './editors.js';

/** A launcher that still runs after this long is the editor itself. */
const HANDOVER_MS = 5000;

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
export function programBehind(launcher: string, script: string): Program {
  const [, program, entry] = /"%~dp0([^"%]+\.exe)"\s+"%~dp0([^"%]+\.js)"/i.exec(script) ?? [];
  if (!program || !entry) throw new ToolFailure('other', `${launcher} is not the launcher that the editor installs`);
  const beside = (path: string): string => win32.join(win32.dirname(launcher), path);
  return { file: beside(program), args: [beside(entry)], env: { ELECTRON_RUN_AS_NODE: '1', VSCODE_DEV: undefined } };
}

export async function launch(launcher: string, args: string[]): Promise<void> {
  const program: Program = launcher.endsWith('.cmd')
    ? programBehind(launcher, await readFile(launcher, 'utf8'))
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
