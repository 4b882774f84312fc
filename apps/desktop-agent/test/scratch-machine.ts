import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Json, parseShape } from '#contracts';
import type { Machine } from '../src/machine.js';
import type { ToolGroup } from '../src/tools/tool.js';

export interface ScratchMachine {
  machine: Machine;
  allowed: string;
  /** A sibling whose name starts like the allowed folder's. */
  outside: string;
  /** Writes a file, relative to the allowed folder, and gives its path. */
  put: (path: string, content?: string | Buffer) => string;
  call: (name: string, input?: object, signal?: AbortSignal) => Promise<unknown>;
}

/** A machine with one new allowed folder, which holds the state folder and goes when the test ends. */
export function scratchMachine(group?: ToolGroup): ScratchMachine {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'hookline-files-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [allowed, outside] = [join(root, 'work'), join(root, 'work-private')];
  for (const folder of [allowed, outside]) mkdirSync(folder);
  const machine: Machine = {
    permissions: { folders: [allowed], shell: true, browser: false, desktop: false, vision: false, editor: true },
    desktop: () => Promise.reject(new Error('there is no display')),
    denies: () => false,
    browser: { headless: true },
    stateFolder: join(allowed, 'config', 'state'),
  };
  return {
    machine,
    allowed,
    outside,
    put(path, content = '') {
      const file = join(allowed, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      return file;
    },
    async call(name, input = {}, signal = new AbortController().signal) {
      const tool = group?.tools.find((each) => each.name === name);
      if (!tool) throw new Error(`there is no tool ${name}`);
      return (await tool.run(parseShape(tool.input, Json.of(input)), { machine, runId: 'run_1', signal })).output;
    },
  };
}
