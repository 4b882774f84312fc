import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newHook } from '../../../libs/gateway/src/hooks/hook-spec.js';
import { Json } from '#contracts';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { freePort } from '../../support/ports.js';
import { startHookline } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';
import { rawRequest } from '../../support/tenant.js';

const root = packageRoot();
const readme = readFileSync(join(root, 'README.md'), 'utf8');
const blocks = [...readme.matchAll(/```\w+\n(.*?)\n```/gs)].map(([, lines]) => lines!);

test.skipIf(!hasProgram('curl'))("the README's lines deliver a verified webhook", async () => {
  const [start, lines, promised] = blocks as [string, string, string];
  expect(start).toBe('npm start');
  const cwd = scratchFolder('readme');
  symlinkSync(join(root, 'examples'), join(cwd, 'examples'));
  const hookline = startHookline({ cwd, env: {} });
  onTestFinished(async () => void (await hookline.stop()));
  await hookline.ready();

  // Only the two ports differ from the README.
  const port = String(await freePort());
  const script = lines.replaceAll('4666', port).replaceAll('http://127.0.0.1:4665', hookline.url);
  const shell = spawn('bash', ['-c', `${script}\nread -r; kill %1`], { cwd, env: { PATH: process.env.PATH } });
  const closed = once(shell, 'close');
  onTestFinished(async () => void (shell.stdin.end(), await closed));
  let output = '';
  for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk: Buffer) => (output += chunk.toString()));

  await expect.poll(() => output.replaceAll(/evt_\w+/g, 'evt_…')).toContain(promised);
  expect((await rawRequest(`http://127.0.0.1:${port}`, 'POST', { type: 'not.signed' })).status).toBe(401);
});

test('the README promises no order that a hook does not have by default', () => {
  const config = Json.of({ url: 'https://example.com' });
  expect(newHook({ name: 'hook', kind: 'http', events: ['*'], config }).ordered).toBe(false);
  const sentences = readme.split('\n## ')[0]!.split(/(?<=\.)\s/);
  expect(sentences.filter((sentence) => /\border\b/.test(sentence))).toEqual([
    expect.stringMatching(/any order, unless you set `ordered`/),
  ]);
});
