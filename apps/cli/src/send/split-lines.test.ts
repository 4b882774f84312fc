import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from './split-lines.js';

async function read(bytes: Buffer, chunkSize: number, maxBytes = 1000) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  const found = [];
  for await (const some of splitLines(Readable.from(chunks), maxBytes)) found.push(...some);
  return found.map((line) => [line.number, line.bytes?.toString()]);
}

test('lines are the same in any encoding, with any ending, however the input is cut', async () => {
  const texts = fc.array(
    fc.string({ unit: 'grapheme' }).map((text) => JSON.stringify(text)),
    { maxLength: 8 },
  );
  const encode = fc.constantFrom(
    (text: string) => Buffer.from(text),
    (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  );
  await fc.assert(
    fc.asyncProperty(
      texts,
      fc.constantFrom('\n', '\r\n', '\r'),
      encode,
      fc.integer({ min: 1, max: 40 }),
      async (given, ending, encoded, size) => {
        expect(await read(encoded(given.join(ending)), size)).toEqual(given.map((text, index) => [index + 1, text]));
      },
    ),
    { seed: 8 },
  );
});

test('broken UTF-16 is refused', async () => {
  await expect(read(Buffer.from('\uFEFF"\uD83D"', 'utf16le'), 4)).rejects.toThrow('not valid UTF-16');
});

test('a line that is too long is dropped alone, and blank lines keep their numbers', async () => {
  expect(await read(Buffer.from('abc\n\nabcdef\nab'), 2, 5)).toEqual([
    [1, 'abc'],
    [2, ''],
    [3, undefined],
    [4, 'ab'],
  ]);
});
