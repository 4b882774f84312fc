import { posix, win32 } from 'node:path';
import { isProgram } from '#contracts/command';
import { isWritableByRuns, writableProgramMessage } from '../files/programs.js';
import type { Machine } from '../machine.js';

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'chrome',
  'microsoft-edge',
  'msedge',
  'brave-browser',
  'brave',
];
const LINUX_PLACES = [
  '/opt/google/chrome/chrome',
  '/usr/bin/chromium',
  '/snap/bin/chromium',
  '/opt/microsoft/msedge/msedge',
  '/opt/brave.com/brave/brave',
];
const WINDOWS_PLACES = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Chromium\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
  'BraveSoftware\\Brave-Browser\\Application\\brave.exe',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];

interface System {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
}

/** Finds a Chromium-family browser, or throws. `executable` is the user's choice: a path or a command. */
export function findBrowser(executable?: string, permissions?: Machine['permissions']): string {
  const programs = browserCandidates(executable, process).filter(isProgram);
  const found = programs.find((program) => !permissions || !isWritableByRuns(program, permissions));
  if (found) return found;
  if (programs[0]) throw new Error(writableProgramMessage(programs[0]));
  if (executable) throw new Error(`the browser "${executable}" was not found, or is not a program`);
  throw new Error('no Chrome, Chromium, Edge or Brave was found; install one, or name its program');
}

/** The paths to try, in order. */
export function browserCandidates(executable: string | undefined, { platform, env }: System): string[] {
  const path = platform === 'win32' ? win32 : posix;
  const folders = (env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const onPath = (command: string): string[] => {
    const file = platform === 'win32' && !/\.exe$/i.test(command) ? `${command}.exe` : command;
    return folders.map((folder) => path.join(folder, file));
  };
  if (executable) return path.basename(executable) === executable ? onPath(executable) : [path.resolve(executable)];
  return [...COMMANDS.flatMap(onPath), ...usualPlaces({ platform, env })];
}

/** Chromium does not start as root with its sandbox on. */
export function canSandbox(): boolean {
  return process.getuid?.() !== 0;
}

function usualPlaces({ platform, env }: System): string[] {
  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']];
    return WINDOWS_PLACES.flatMap((place) => roots.flatMap((root) => (root ? [win32.join(root, place)] : [])));
  }
  if (platform !== 'darwin') return LINUX_PLACES;
  const roots = ['/Applications', ...(env.HOME ? [posix.join(env.HOME, 'Applications')] : [])];
  return MAC_APPS.flatMap((app) => roots.map((root) => `${root}/${app}.app/Contents/MacOS/${app}`));
}
