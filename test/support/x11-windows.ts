import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Display } from './display.js';
import { scratchFolder } from './scratch.js';
import type { TestWindow } from './window-suite.js';

interface Wanted {
  title: string;
  width?: number;
  height?: number;
  x?: number;
  y?: number;
  colour?: string;
  className?: string;
}

/** An xterm that runs no shell: it only records what is typed into it. */
export async function openXterm(display: Display, wanted: Wanted): Promise<TestWindow & { id: string }> {
  const { title, width = 400, height = 300, x = 0, y = 0, colour = '#ff0000', className = 'XTerm' } = wanted;
  const folder = scratchFolder('xterm');
  const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
  // The font's cells are 6 by 13 pixels.
  const geometry = `${Math.ceil(width / 6)}x${Math.ceil(height / 13)}+${x}+${y}`;
  const record = 'cd "$0"; stty raw -echo; echo "$WINDOWID" >id; exec cat >typed';
  const options = ['-class', className, '-fn', 'fixed', '-bg', colour, '-geometry', geometry, '-T', title];
  const xterm = display.start('xterm', [...options, '-e', 'sh', '-c', record, folder]);
  await expect.poll(() => read('id')).toMatch(/^\d+\n/);
  const id = `0x${Number(read('id')).toString(16)}`;
  const run = async (program: string, ...args: string[]) => void (await display.run(program, ...args));
  return {
    id,
    pid: xterm.pid,
    rename: (name) => run('xprop', '-id', id, '-f', '_NET_WM_NAME', '8u', '-set', '_NET_WM_NAME', name),
    move: (left, top) => run('xdotool', 'windowmove', id, String(left), String(top)),
    minimise: () => run('xdotool', 'windowminimize', id),
    typed: () => read('typed'),
    async close() {
      await xterm.kill();
      // The next xterm gets the same id, which confuses a manager that has not yet let go of this one.
      await expect.poll(() => display.run('xprop', '-root', '_NET_CLIENT_LIST')).not.toContain(id);
    },
  };
}
