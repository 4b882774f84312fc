import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { DueRun } from '../runs/run-record.js';
import { RunSharesService } from './run-shares.service.js';

const MIB = 1024 * 1024;
const run = { tenantId: 'a', depth: 0, judging: false } as DueRun;

test.each(['before', 'while'])('a run that is stopped %s it waits for memory gives up at once', async (when) => {
  const shares = new RunSharesService();
  for (let held = 0; held <= 16; held += 4) await shares.open(run, new AbortController().signal).hold(4 * MIB);
  const stopping = new AbortController();
  if (when === 'before') stopping.abort('stopped');
  const loading = shares.open(run, stopping.signal).load(
    MIB,
    async () => 'loaded',
    () => MIB,
  );
  stopping.abort('stopped');
  expect(await Promise.race([loading.catch((reason) => reason), nextTurn('waiting')])).toBe('stopped');
});
