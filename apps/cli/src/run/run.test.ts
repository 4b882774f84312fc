import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json, escapeControls } from '#contracts';
import { serverEvents } from '#sdk';
import { parseYesNo } from './run-prompter.js';
import { RunView } from './run-view.js';
import { Screen } from './screen.js';

const SEEDED = { seed: 5, numRuns: 200 };
const awkward = fc.string({
  unit: fc.constantFrom(...Array.from('\u001b\u009b\u0007\b\r\n\t\0\u007f\u202e\u2028[]2J"\\: 张😀')),
});

function shown(isTTY: boolean, events: object[]) {
  const printed = { out: '', err: '' };
  const output = (name: 'out' | 'err') => ({ isTTY, write: (text: string) => (printed[name] += text) });
  const view = new RunView(new Screen(output('out'), output('err')));
  for (const event of events) view.show(Json.of(event));
  return printed;
}

test('nothing that a model or tool writes reaches the terminal as a control', () => {
  fc.assert(
    fc.property(awkward, fc.boolean(), (text, isTTY) => {
      const { out, err } = shown(isTTY, [
        { type: 'thinking', text },
        { type: 'text', text },
        { type: 'reset', reason: text },
        { type: 'plan', plan: { goal: text, steps: [{ title: text, description: text, status: 'pending' }] } },
        { type: 'tool_start', name: text, input: { text } },
        { type: 'tool_end', name: text, output: text, error: null },
        { type: 'done', status: 'succeeded', response: text },
      ]);
      expect((out + err).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
    }),
    SEEDED,
  );
});

test('JSON that was made printable means the same', () => {
  fc.assert(
    fc.property(awkward, (text) => void expect(JSON.parse(escapeControls(JSON.stringify(text)))).toBe(text)),
    SEEDED,
  );
});

test('a terminal is told of text that was taken back, and a pipe never gets it', () => {
  const events = [
    { type: 'text', text: 'Looking.' },
    { type: 'tool_end', name: 'look', output: 'a\nb', error: null },
    { type: 'text', text: 'It is ra' },
    { type: 'reset', reason: 'the run was resumed' },
    { type: 'text', text: 'It is sunny.' },
    { type: 'done', status: 'succeeded', response: 'It is sunny.' },
  ];
  expect(shown(true, events)).toEqual({
    out: 'Looking.\nIt is ra\nIt is sunny.\n',
    err: '← look: a b\n[starting over: the run was resumed]\n',
  });
  expect(shown(false, events)).toEqual({ out: 'It is sunny.\n', err: 'Looking.\n← look: a b\n' });
});

test('events are read the same however the bytes are split, and half an event is dropped', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(awkward), fc.integer({ min: 1, max: 40 }), async (texts, size) => {
      const events = texts.map((text, index) => ({ id: `${index + 1}`, data: JSON.stringify(text) }));
      const whole = events.map(({ id, data }) => `id: ${id}\nevent: text\ndata: ${data}\n\n:\n\n`).join('');
      const bytes = Buffer.from(`retry: 1000\n\n${whole}id: 99\ndata: {}\n`);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const read = [];
      for await (const event of serverEvents(Readable.from(chunks))) read.push(event);
      expect(read).toEqual(events);
    }),
    SEEDED,
  );
});

test.each([
  [' Y ', { yes: true }],
  ['ｙｅｓ', { yes: true }],
  ['no, too much', { yes: false, reason: 'too much' }],
  ['', undefined],
  ['yesterday', undefined],
])('the answer %j is read as a person means it', (line, reply) => {
  expect(parseYesNo(line)).toEqual(reply);
});
