import { type ChildProcess, spawn } from 'node:child_process';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Bounds } from '#contracts';
import { canSandbox } from '../../browser/find.js';
import { childEnvironment } from '../../tools/shell/environment.js';

/** The title of both the window and the page. */
export const TITLE = 'Hookline Companion';
const CLOSE_TIMEOUT_MS = 3000;
const STDERR_TAIL_LENGTH = 400;
const FLAGS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-extensions',
  '--disable-sync',
  '--disable-quic',
  '--disable-features=Translate',
  '--hide-crash-restore-bubble',
  // Otherwise it asks to unlock the user's keyring, for a profile that keeps no password.
  '--password-store=basic',
  // The pipe carries no messages. The browser quits when the pipe closes, and so also when this process is killed.
  '--remote-debugging-pipe',
];

/** The user's browser, showing one address in app mode, with a profile of its own. */
export class AppBrowser {
  readonly exited: Promise<void>;
  hasExited = false;
  /** The end of its stderr, which explains a failure to start. */
  stderrTail = '';

  private constructor(private readonly child: ChildProcess) {
    child.stderr?.on(
      'data',
      (chunk: Buffer) => (this.stderrTail = (this.stderrTail + String(chunk)).slice(-STDERR_TAIL_LENGTH)),
    );
    for (const pipe of child.stdio) pipe?.on('error', () => {});
    this.exited = new Promise<void>((resolve) => {
      child.once('exit', () => resolve()).on('error', ({ message }) => ((this.stderrTail = message), resolve()));
    }).then(() => void (this.hasExited = true));
  }

  /** `bounds` are in the browser's own pixels, which the display's scale enlarges. */
  static async start(program: string, folder: string, address: string, bounds?: Bounds): Promise<AppBrowser> {
    // Every user can read a command line, so the address is passed in a file that only this one can.
    const redirectPage = join(folder, 'open.html');
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await rm(redirectPage, { force: true });
    const page = `<!doctype html><title>${TITLE}</title><meta name="color-scheme" content="light dark">`;
    await writeFile(redirectPage, `${page}<meta http-equiv="refresh" content="0;url=${address}">`, { mode: 0o600 });
    const flags = [...FLAGS, `--user-data-dir=${join(folder, 'profile')}`, `--app=${pathToFileURL(redirectPage).href}`];
    if (bounds)
      flags.push(`--window-position=${bounds.x},${bounds.y}`, `--window-size=${bounds.width},${bounds.height}`);
    if (process.platform === 'linux') flags.push('--ozone-platform=x11', '--class=hookline-companion');
    if (!canSandbox()) flags.push('--no-sandbox', '--test-type');
    return new AppBrowser(
      spawn(program, flags, { env: childEnvironment(), stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] }),
    );
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async close(): Promise<void> {
    for (const pipe of this.child.stdio) pipe?.destroy();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
    await this.exited;
    clearTimeout(timer);
  }
}
