import { realpath, stat } from 'node:fs/promises';
import pLimit from 'p-limit';
import { CommandError } from '#contracts/command';
import { denyList } from '../deny-list.js';
import { expandHome, isWithin } from '../files/paths.js';
import type { Machine } from '../machine.js';
import type { Desktop } from '../native/desktop.js';
import { openDesktop } from '../native/open.js';
import { withDeniedPages } from '../windows/denied-pages.js';
import type { DesktopOptions } from './options.js';

export interface LocalMachine extends Machine {
  close(): Promise<void>;
}

/** Builds the `Machine` for this computer from the command's options. */
export async function localMachine(
  options: DesktopOptions,
  stateFolder: string,
  open: () => Promise<Desktop> = openDesktop,
): Promise<LocalMachine> {
  const queue = pLimit(1);
  let opened: Desktop | undefined;
  let isClosed = false;
  const denies = denyList({ apps: options.denyApp, titles: options.denyTitle, defaults: options.defaultDeny ?? true });
  const devToolsUrl = options.devtools === undefined ? undefined : parseDevToolsUrl(options.devtools);
  const openMarking = async (): Promise<Desktop> =>
    devToolsUrl ? withDeniedPages(await open(), devToolsUrl, { denies }) : open();
  const folders = [...new Set(await Promise.all((options.allowDir ?? []).map(allowedFolder)))];
  return {
    stateFolder,
    permissions: {
      folders,
      credentials: await allowedCredentials(options.allowCredentials, folders),
      shell: options.allowShell ?? false,
      browser: options.allowBrowser ?? false,
      desktop: options.allowDesktop ?? false,
      vision: options.allowVision ?? false,
      editor: options.allowEditor ?? false,
    },
    denies,
    browser: {
      executable: options.browserPath && expandHome(options.browserPath),
      devToolsUrl,
      headless: !options.showBrowser,
    },
    desktop() {
      if (isClosed) return Promise.reject(new Error('the desktop agent has stopped'));
      return queue(async () => {
        if (opened && !(await isAlive(opened))) opened = undefined;
        return (opened ??= await openMarking());
      });
    },
    async close() {
      isClosed = true;
      await queue(() => opened?.close());
    },
  };
}

export function parseDevToolsUrl(typed: string): string {
  const text = typed
    .normalize('NFKC')
    .trim()
    .replace(/^:?(\d+)$/, '127.0.0.1:$1');
  const url = text.includes('://') ? text : `http://${text}`;
  if (URL.canParse(url) && /^(http|ws)s?:/i.test(url) && (text === url || /:\d+\/?$/.test(text))) return url;
  throw new CommandError('--devtools must be a port such as 9222, or an address such as http://127.0.0.1:9222');
}

async function allowedFolder(typed: string): Promise<string> {
  // An unset variable in a script gives this, and must not allow the current folder.
  if (typed.trim() === '') throw new CommandError('--allow-dir is empty; give a folder');
  const folder = await realpath(expandHome(typed)).catch(() => undefined);
  if (folder && (await stat(folder)).isDirectory()) return folder;
  throw new CommandError(`--allow-dir: there is no folder "${typed}"`);
}

async function allowedCredentials(typed: string[] | true | undefined, folders: string[]): Promise<string[]> {
  if (typed === undefined) return [];
  if (folders.length === 0) throw new CommandError('--allow-credentials needs --allow-dir');
  if (typed === true) return folders;
  const realPathOf = async (path: string): Promise<string> => {
    const real = path.trim() === '' ? undefined : await realpath(expandHome(path)).catch(() => undefined);
    if (!real) throw new CommandError(`--allow-credentials: there is no file or folder "${path}"`);
    if (folders.some((folder) => isWithin(folder, real))) return real;
    throw new CommandError(`--allow-credentials: "${path}" is under no folder that --allow-dir names`);
  };
  return Promise.all(typed.map(realPathOf));
}

/** Whether the display still answers. If it does not, the desktop is closed. */
async function isAlive(desktop: Desktop): Promise<boolean> {
  try {
    await desktop.monitors();
    return true;
  } catch {
    await desktop.close().catch(() => undefined);
    return false;
  }
}
