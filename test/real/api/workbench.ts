import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { removeScratch, scratchFolder } from '../../support/scratch.js';

/** Runs a program in a scratch folder, which is also its HOME, with no variables but PATH and `env`. */
export function workbench(program: string, env: Record<string, string> = {}) {
  const folder = scratchFolder('api');
  onTestFinished(() => removeScratch(folder));
  return {
    folder,
    write: (name: string, content: string) => {
      writeFileSync(join(folder, name), content);
      return name;
    },
    run: async (...args: string[]) => {
      const child = spawn(program, args, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env } });
      onTestFinished(() => void child.kill());
      const [stdout, stderr, [code]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'close'),
      ]);
      return { code: code as number | null, stdout, stderr };
    },
  };
}
