import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StartupError } from '../settings/startup-error.js';
import { ArchiveReader, writeArchive } from './archive.js';

const FIRST_LINE = 'Hookline backup 1\n'.length;
const write = (sections: Buffer[][]) => buffer(writeArchive(sections));

async function read(bytes: Buffer, count: number, step = bytes.length) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += step) pieces.push(bytes.subarray(at, at + step));
  const archive = await ArchiveReader.open('file', Readable.from(pieces));
  const sections = [];
  while (sections.length < count) sections.push(await buffer(archive.section()));
  await archive.finish();
  return sections;
}

test('sections come back whole, however they and the file are cut into pieces', async () => {
  const chunk = fc.uint8Array({ maxLength: 50 }).map((bytes) => Buffer.from(bytes));
  const property = fc.asyncProperty(
    fc.array(fc.array(chunk)),
    fc.integer({ min: 5, max: 500 }),
    async (sections, step) => {
      expect(await read(await write(sections), sections.length, step)).toEqual(
        sections.map((each) => Buffer.concat(each)),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
  const large = Buffer.alloc(1_000_000, 'row\n');
  expect((await read(await write([[large]]), 1))[0]!.equals(large)).toBe(true);
});

test('a file that is cut anywhere, or has any byte of its content changed, is refused', async () => {
  const whole = await write([[Buffer.from('first')], [], [Buffer.from('third')]]);
  for (const at of whole.keys()) await expect(read(whole.subarray(0, at), 3)).rejects.toThrow(StartupError);
  const content = gunzipSync(whole.subarray(FIRST_LINE));
  for (const at of content.keys()) {
    const changed = gzipSync(content.map((byte, index) => (index === at ? byte ^ 1 : byte)));
    await expect(read(Buffer.concat([whole.subarray(0, FIRST_LINE), changed]), 3)).rejects.toThrow('damaged');
  }
});

test('a later format is told apart from a foreign file', async () => {
  await expect(read(Buffer.from('Hookline backup 2\n...'), 0)).rejects.toThrow('newer Hookline');
  await expect(read(gzipSync('-- PostgreSQL database dump'), 0)).rejects.toThrow('not a Hookline backup');
});
