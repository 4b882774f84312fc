import { expect, test } from 'vitest';
import { DeviceCalls } from './device-sockets.service.js';

const CALL = JSON.stringify({ type: 'call', callId: 'c', runId: 'r', tool: 'file_read', input: {}, timeoutMs: 1 });

function setUp() {
  const sent: string[] = [];
  const socket = { closed: new AbortController().signal, send: (text: string) => sent.push(text) > 0, close() {} };
  return { sent, calls: new DeviceCalls(socket), first: new AbortController(), second: new AbortController() };
}

test('a call that nobody waits for any more is cancelled on the device', async () => {
  const { sent, calls, first } = setUp();
  const called = calls.relay(CALL, first.signal);
  first.abort();
  await expect(called).rejects.toMatchObject({ reason: 'cancelled', mayHaveActed: true });
  expect(sent).toEqual([CALL, '{"type":"cancel","callId":"c"}']);
});

test('a call that was sent again outlives its first caller', async () => {
  const { sent, calls, first, second } = setUp();
  const both = Promise.allSettled([calls.relay(CALL, first.signal), calls.relay(CALL, second.signal)]);
  first.abort();
  calls.settle('c', 'result');
  second.abort();
  expect(await both).toMatchObject([{ status: 'rejected' }, { value: 'result' }]);
  expect(sent).toEqual([CALL, CALL]);
});

test('a release needs no answer, and nothing else is relayed', async () => {
  const { calls, first } = setUp();
  expect(await calls.relay('{"type":"release","runId":"r"}', first.signal)).toBe('{}');
  await expect(calls.relay('{"type":"cancel","callId":"c"}', first.signal)).rejects.toThrow('only a call');
});
