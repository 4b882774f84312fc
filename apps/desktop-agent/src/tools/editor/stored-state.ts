import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type EditorName, EDITORS } from './editors.js';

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
