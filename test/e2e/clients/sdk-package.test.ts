import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { useGateway } from '../../support/gateway.js';
import { freePort } from '../../support/ports.js';
import { scratchFolder } from '../../support/scratch.js';

const gateway = useGateway();
const inRoot = (...parts: string[]) => join(packageRoot(), ...parts);
const DEPENDENCIES = ['eventsource-parser', 'lossless-json', 'openapi-fetch', 'openapi-typescript-helpers'];

/** Compiled but not run. It fails to compile if a wrong use is taken. */
const TYPES = `
import { createHookHandler, guard, Hookline } from '@hookline/sdk';
const hookline = new Hookline();
const total: number | undefined = (await hookline.send({ type: 'order.paid', data: { orderId: 1, total: 2 } })).data?.total;
await hookline.send({ type: 'not.declared' });
await hookline.sendBatch([1, 2].map((data) => ({ type: 'not.declared', data })));
await hookline.sendBatch([{ type: 'session.start' }, { type: 'order.paid', data: { orderId: 1, total: 2 } }]);
const same: 'a' = await guard(async <Value>(value: Value) => value)('a' as const);
const sum: Promise<number> = guard((a: number, b: number) => a + b, { sessionKey: (a) => a.toFixed() })(1, 2);
for await (const hook of hookline.list('/v1/hooks')) hook.name.trim();
for await (const event of hookline.streamRun('run')) if (event.type === 'text') event.text.trim();
createHookHandler({ secret: '' }, { 'order.paid': ({ data }) => ({ block: data.total > 1 }) });
// @ts-expect-error
await hookline.send({ type: 'order.paid', data: { orderId: 1, total: '2' } });
// @ts-expect-error
await hookline.sendBatch([{ type: 'session.start' }, { type: 'message.receive', data: { role: 'bot', content: '' } }]);
// @ts-expect-error
await hookline.request('GET', '/v1/hooks/{id}');
// @ts-expect-error
hookline.list('/v1/settings');
// @ts-expect-error
await guard((a: number) => a)('1');
// @ts-expect-error
createHookHandler({ secret: '' }, () => ({ verdict: 'deny' }));
`;

test("the tarball installs in an empty project, where the docs' programs compile and run with the examples", async () => {
  const cwd = scratchFolder('sdk');
  const tenant = await gateway.addTenant();
  const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
  const env = {
    ...process.env,
    HOOKLINE_URL: gateway.url,
    HOOKLINE_API_KEY: tenant.apiKey,
    WEBHOOK_SECRET: secret,
    NO_COLOR: '1',
  };
  async function run(program: string, ...args: string[]) {
    const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
      throw new Error(`${error.message}${error.stdout}`);
    });
    return stdout.trim();
  }
  const node = (...args: string[]) => run(process.execPath, ...args);

  const tarball = await node(inRoot('scripts/pack.mjs'), 'sdk');
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  // Its dependencies come from this project's copies, so the test needs no registry.
  const copies = DEPENDENCIES.map((name) => inRoot('node_modules', name));
  for (const [index, copy] of copies.entries()) {
    cpSync(copy, join(cwd, `copy-${index}/package`), { recursive: true });
    await run('tar', '-czf', `copy-${index}.tgz`, '-C', `copy-${index}`, 'package');
  }
  await run(
    'npm',
    'install',
    '--offline',
    '--no-audit',
    '--ignore-scripts',
    tarball,
    ...copies.map((_, index) => `./copy-${index}.tgz`),
  );
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => name[0] !== '.')).toEqual([
    '@hookline',
    ...DEPENDENCIES,
  ]);
  expect(readdirSync(join(cwd, 'node_modules/@hookline/sdk'))).toEqual([
    'LICENSE',
    'README.md',
    'dist',
    'package.json',
  ]);

  const programs = [...readFileSync(inRoot('docs/sdk.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(
    ([, code]) => code!,
  );
  for (const [index, code] of [...programs, TYPES].entries()) writeFileSync(join(cwd, `program-${index}.ts`), code);
  cpSync(inRoot('examples/sdk'), cwd, { recursive: true });
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2022',
    lib: ['es2022'],
    checkJs: true,
    skipLibCheck: true,
    outDir: 'out',
    types: ['node'],
    typeRoots: [inRoot('node_modules/@types')],
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['*.ts', '*.mjs'] }));
  await node(inRoot('node_modules/typescript/bin/tsc'));
  expect(await node('out/program-0.js')).toMatch(/^allow\n.*9007199254740993n/);
  expect(await node('out/program-1.js')).toBe('5 to Ada');

  const port = await freePort();
  const hook = spawn(process.execPath, ['hook.mjs', String(port)], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void hook.kill());
  await once(hook.stdout, 'data');
  await tenant.addHook({ url: `http://127.0.0.1:${port}`, mode: 'blocking', events: ['tool.*'], config: { secret } });
  expect((await node('guard.mjs')).split('\n')).toEqual([
    'refunded 12 to card ****4242',
    'refund was not run: a hook blocked it (over 100)',
  ]);
}, 180_000);
