import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { parseExact } from '../api/exact.js';
import { followRun } from './run-stream.js';
import { EMPTY_TRANSCRIPT, type RunEvent, applyRunEvent } from './transcript.js';

const shown = (...events: object[]) => (events as RunEvent[]).reduce(applyRunEvent, EMPTY_TRANSCRIPT).parts;
const text = (each: string) => ({ type: 'text', text: each });
const plan = (status: string) => ({ type: 'plan', plan: { goal: 'g', steps: [{ title: 't', status }] } });

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('a reset takes back only the words since the last tool or plan', () => {
  const waiting = { type: 'status', status: 'waiting', approvalId: 'apr_1' };
  const reset = { type: 'reset', reason: 'overloaded' };
  const thinking = { type: 'thinking', text: 'hm' };
  expect(
    shown(plan('pending'), text('a'), text('b'), plan('done'), text('c'), thinking, waiting, reset, text('d')),
  ).toEqual([plan('done'), text('ab'), { type: 'approval', id: 'apr_1' }, text('d')]);
});

test('a call shows once however often it starts, with its exact input, and its id may be used again', () => {
  const call = '"id":"1","name":"pay","input":{"n":12345678901234567890}';
  const start = parseExact<object>(`{"type":"tool_start",${call}}`);
  const end = parseExact<object>(`{"type":"tool_end",${call},"output":"ok","error":null}`);
  expect(shown(start, start, end, end)).toEqual(
    Array(2).fill(
      expect.objectContaining({ input: '{"n":12345678901234567890}', result: { output: 'ok', error: null } }),
    ),
  );
});

test('wherever a stream is split or dropped, each event arrives once and in order', async () => {
  vi.useFakeTimers();
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', '\n', '\u2028', '谢', '😀', 'data: ') }));
  const sizes = [fc.array(fc.nat(150), { maxLength: 6 }), fc.integer({ min: 1, max: 90 })] as const;
  const property = fc.asyncProperty(pieces, ...sizes, async (texts, cuts, chunkSize) => {
    const events = [...texts.map(text), { type: 'done' }];
    const left = [...cuts];
    vi.stubGlobal('fetch', async (url: string) => {
      const blocks = events.map(
        (event, at) => `id: ${at + 1}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
      );
      const whole = ['retry: 1000\n\n', ...blocks.slice(Number(url.split('=')[1]))].join(':\n\n');
      const bytes = Buffer.from(whole).subarray(0, left.shift());
      if (bytes.length === 0) return new Response('', { status: 503 });
      const start = (stream: ReadableStreamDefaultController) => {
        for (let at = 0; at < bytes.length; at += chunkSize) stream.enqueue(bytes.subarray(at, at + chunkSize));
        stream.close();
      };
      return new Response(new ReadableStream({ start }), { headers: { 'content-type': 'text/event-stream' } });
    });
    const seen: RunEvent[] = [];
    const follower = { after: 0, onEvents: (more: RunEvent[]) => seen.push(...more), onLink() {} };
    const state = { ended: false };
    void followRun('run_1', follower, new AbortController().signal).finally(() => (state.ended = true));
    while (!state.ended) await vi.advanceTimersByTimeAsync(1000);
    expect(seen).toEqual(events);
  });
  await fc.assert(property, { seed: 8, numRuns: 50 });
});
