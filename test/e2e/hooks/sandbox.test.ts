import { expect, onTestFinished, test } from 'vitest';
import type * as Source from '../../../libs/hooks/src/sandbox/sandbox.js';

// The built one, because its threads load JavaScript files.
const BUILT = new URL('../../../dist/libs/hooks/src/sandbox/sandbox.js', import.meta.url).href;
const { Sandbox } = (await import(BUILT)) as typeof Source;
const ENDLESS = 'for (;;);';

function open(idleMs?: number) {
  const sandbox = new Sandbox({ threads: 3, idleMs });
  onTestFinished(() => sandbox.close());
  function run(tenantId: string, body: string, signal?: AbortSignal) {
    const script = { name: 'it', source: `export default () => { ${body} }`, maxOutputBytes: 100 };
    return sandbox.run(tenantId, { ...script, input: Buffer.from('{}'), timeoutMs: 50_000, signal }).then(
      ({ output }) => output,
      ({ message }: Error) => message,
    );
  }
  return { sandbox, run };
}

test('threads start when needed, stop when idle, and start again', async () => {
  const { sandbox, run } = open(50);
  expect(sandbox.threadCount).toBe(0);
  expect(await run('a', 'return 1')).toBe('1');
  await expect.poll(() => sandbox.threadCount).toBe(0);
  expect(await run('a', 'return 2')).toBe('2');
});

test("a full queue refuses at once, and only that script's calls", async () => {
  const { sandbox, run } = open();
  const flood = Array.from({ length: 1000 }, () => run('a', ENDLESS));
  expect(await run('a', ENDLESS)).toContain('too many calls are waiting');
  expect(await Promise.all([run('a', 'return 1'), run('b', 'return 2')])).toEqual(['1', '2']);
  await sandbox.close();
  expect(new Set(await Promise.all(flood))).toEqual(new Set(['Hookline is stopping']));
});

test('a call ends as soon as its delivery is taken away', async () => {
  const { run } = open();
  const lease = new AbortController();
  const call = run('a', ENDLESS, lease.signal);
  await run('b', 'return 1');
  lease.abort();
  expect(await call).toBe('it was cut off');
});
