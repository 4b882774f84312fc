import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchMachine } from '../../../test/scratch-machine.js';
import { shellTools } from './index.js';

afterEach(() => void vi.unstubAllEnvs());

/** A process that is dead but not yet reaped still takes signals, and in a container nobody may reap it. */
function living(pids: string[]): string[] {
  return pids.filter((pid) => {
    try {
      process.kill(Number(pid), 0);
      return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
    } catch {
      return false;
    }
  });
}

test('a command runs in the first folder with no input, and gives its output and exit code', async () => {
  const { allowed, call } = scratchMachine(shellTools);
  const output = await call('shell_run', { command: 'cat; pwd; echo 你好 >&2; exit 3' });
  expect(output).toEqual({ exitCode: 3, stdout: `${allowed}\n`, stderr: '你好\n' });
  await expect(call('shell_run', { command: 'pwd', cwd: 'none' })).rejects.toThrow('no folder none');
});

test('long output keeps its head and its tail', async () => {
  const output = await scratchMachine(shellTools).call('shell_run', { command: 'seq 200000' });
  expect(output).toMatchObject({
    stdout: expect.stringMatching(/^1\n2\n[^]*\[1272895 characters left out][^]*200000\n$/),
  });
});

test("Hookline's keys are not in the environment, under any name", async () => {
  vi.stubEnv('HOOKLINE_API_KEY', 'made-up-key-0123456789');
  vi.stubEnv('COPY', 'Bearer made-up-key-0123456789');
  vi.stubEnv('OTHER', 'kept');
  const output = await scratchMachine(shellTools).call('shell_run', { command: 'echo "$HOOKLINE_API_KEY$COPY$OTHER"' });
  expect(output).toMatchObject({ stdout: 'kept\n' });
});

test('a timeout gives the output so far', async () => {
  const running = scratchMachine(shellTools).call('shell_run', { command: 'echo begun; sleep 90', timeoutSeconds: 1 });
  await expect(running).rejects.toMatchObject({ kind: 'timeout', message: expect.stringContaining('begun') });
});

test('cancelling ends the whole tree, also what ignores signals or left the group', async () => {
  const { put, call } = scratchMachine(shellTools);
  const file = put('pids');
  const pids = (): string[] => readFileSync(file, 'utf8').split('\n').filter(Boolean);
  const cancel = new AbortController();
  const command = `trap '' TERM HUP; (sleep 90 & echo $! >>pids); set -m; sleep 90 & echo $! >>pids; echo $$ >>pids; wait`;
  const running = call('shell_run', { command }, cancel.signal);
  await expect.poll(() => living(pids())).toHaveLength(3);
  cancel.abort(new Error('cancelled'));
  await expect(running).rejects.toThrow('cancelled');
  await expect.poll(() => living(pids())).toEqual([]);
});

test('what a command leaves in the background neither holds the call nor outlives it', async () => {
  const output = await scratchMachine(shellTools).call('shell_run', { command: 'sleep 90 & echo $!' });
  await expect.poll(() => living([(output as { stdout: string }).stdout.trim()])).toEqual([]);
});
