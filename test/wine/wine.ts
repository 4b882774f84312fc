import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { isOnPath } from '../support/programs.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';

/** A module of this folder, running in a Windows Node of its own. */
export interface Guest {
  call<T = any>(name: string, ...args: unknown[]): Promise<T>;
  /** Calls a function that takes a listener. */
  listen(name: string, listener: () => void): Promise<void>;
  /** Gives its exit code. */
  stop(): Promise<number | null>;
}

export interface Wine {
  /** What Windows programs see as C:\. */
  driveC: string;
  start(module: string): Promise<Guest>;
  /** Runs the desktop agent's command to its end. */
  desktop(...args: string[]): Promise<{ code: number | null; output: string }>;
  stop(): Promise<void>;
}

const AGENT = join(import.meta.dirname, '../../dist/apps/desktop-agent/src/main.js');
const onDriveZ = (path: string) => `Z:${resolve(path)}`;

/** A new, empty Windows on that X display, or on none. */
export async function startWine(display?: string): Promise<Wine> {
  const missing = ['wine', 'Xvfb', 'xdotool', 'import'].find((name) => !isOnPath(name));
  if (missing) throw new Error(`${missing} is not installed: docs/desktop/platforms.md lists the packages`);
  const node = process.env.WINDOWS_NODE;
  if (!node || !existsSync(node)) {
    throw new Error('Set WINDOWS_NODE to the path of a node.exe: docs/desktop/platforms.md says how to get one');
  }
  const folder = scratchFolder('wine');
  const log = join(folder, 'output');
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LANG: 'C.UTF-8',
    DISPLAY: display,
    WINEPREFIX: join(folder, 'prefix'),
    WINEDEBUG: '-all',
    // No downloads of Mono and Gecko, no menu entries, and no crash dialog to wait on.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
    // Where koffi finds its Windows binary.
    NODE_PATH: onDriveZ(join(dirname(node), 'node_modules')),
  };

  let commands = 0;
  const run = (program: string, ...args: string[]) => runInto(log, program, args);

  async function runInto(file: string, program: string, args: string[]): Promise<number | null> {
    const output = openSync(file, 'a');
    const child = spawn(program, args, { env, stdio: ['ignore', output, output] });
    closeSync(output);
    return (await once(child, 'exit'))[0];
  }

  async function start(module: string): Promise<Guest> {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const port = String((server.address() as AddressInfo).port);
    const exited = run('wine', node!, onDriveZ(join(import.meta.dirname, 'guest.mjs')), port, `./${module}`);
    const died = exited.then((code) => {
      throw new Error(`${module} ended with ${code}. Wine printed:\n${readFileSync(log, 'utf8')}`);
    });
    const [socket] = (await Promise.race([once(server, 'connection'), died]).finally(() => server.close())) as [Socket];
    const waiting: ((answer: { value?: any; error?: string }) => void)[] = [];
    const listeners = new Map<number, () => void>();
    createInterface(socket.setNoDelay())
      .on('line', (line) => {
        const answer = JSON.parse(line);
        if (answer.told) listeners.get(answer.id)!();
        else waiting[answer.id]!(answer);
      })
      // A guest that dies is reported through `died`.
      .on('error', () => {});
    const guest: Guest = {
      listen(name, listener) {
        listeners.set(waiting.length, listener);
        return guest.call(name);
      },
      call(name, ...args) {
        const answered = new Promise<any>((succeed, fail) => {
          const id = waiting.push(({ value, error }) => (error ? fail(new Error(error)) : succeed(value))) - 1;
          socket.write(`${JSON.stringify({ id, name, args })}\n`);
        });
        return Promise.race([answered, died]);
      },
      stop() {
        socket.end();
        return exited;
      },
    };
    return guest;
  }

  // Wine starts out as Windows 7, which Node refuses.
  await run('wine', 'winecfg', '-v', 'win10');
  return {
    driveC: join(env.WINEPREFIX, 'drive_c'),
    start,
    async desktop(...args) {
      const file = join(folder, `command-${++commands}`);
      const code = await runInto(file, 'wine', [node, onDriveZ(AGENT), ...args]);
      return { code, output: readFileSync(file, 'utf8') };
    },
    async stop() {
      // Ends this prefix's programs and no others.
      await run('wineserver', '--kill');
      removeScratch(folder);
    },
  };
}
