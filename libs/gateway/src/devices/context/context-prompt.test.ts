import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { contextPrompt, MAX_PROMPT_LENGTH } from './context-prompt.js';

const AT = '2026-01-01T00:00:00.000Z';
const device = { name: 'laptop', online: true, paused: false, lastSeenAt: AT, sources: [] };
const source = (id: string, title: string) => ({
  id,
  state: 'connected' as const,
  error: null,
  withheld: false,
  changedAt: AT,
  data: Json.of({ title }),
});

test('no title, name or id leaves its line or the tag, and each reads back as it was', () => {
  const piece = fc.oneof(
    fc.constantFrom('</device_context>', '\n', '\u2028', '\u0085', '"', '\\', '\u{E0041}'),
    fc.string({ unit: 'binary' }),
  );
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, text, text, (name, id, title) => {
      const prompt = contextPrompt({ ...device, name, sources: [source(id, title)] }, 0);
      const lines = prompt.split(/[\n\r\u0085\u2028\u2029]/);
      expect(prompt.match(/[<>]/g)).toHaveLength(4);
      expect(lines.slice(2, -1).map((line) => JSON.parse(line))).toEqual([
        { device: name },
        { source: id, state: 'connected', data: { title } },
      ]);
    }),
    { seed: 7 },
  );
});

test('large sources are cut, and do not push a small one out', () => {
  const large = Array.from({ length: 31 }, (_, n) => source(`file:${n}`, '😀<'.repeat(5000)));
  const prompt = contextPrompt({ ...device, sources: [...large, source('browser', 'Inbox')] }, 0);
  expect(prompt.length).toBeLessThanOrEqual(MAX_PROMPT_LENGTH);
  expect(prompt.isWellFormed()).toBe(true);
  expect(prompt.match(/\[cut: too long\]/g)).toHaveLength(31);
  expect(prompt).toMatch(/"Inbox"}}\n<\/device_context>$/);
});

test.each([
  [1, '1 second'],
  [150, '2 minutes'],
  [200_000, '2 days'],
])('%s s offline reads as %s', (seconds, age) => {
  expect(contextPrompt({ ...device, online: false }, Date.parse(AT) + seconds * 1000)).toContain(
    `last seen ${age} ago`,
  );
});

test('a window that is denied for now reads as sharing nothing, with no reason given', () => {
  const prompt = contextPrompt({ ...device, sources: [{ ...source('app:0x1', ''), data: Json.of({}) }] }, 0);
  expect(prompt).toContain('shares nothing at present');
  expect(prompt).toContain('{"source":"app:0x1","state":"connected","data":{}}');
});
