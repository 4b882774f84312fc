import { expect, test } from 'vitest';
import type { FeedEntry } from '#agent';
import type { RecordMask } from '../../tenancy/index.js';
import { FeedMasker } from './run-masking.js';

const mask = { text: async (text: string) => text.replace(/\d{8}/, '#') } as RecordMask;
const RESUMED: FeedEntry = { type: 'status', status: 'running' };
const text = (piece: string): FeedEntry => ({ type: 'text', text: piece });

async function textsOf(entries: FeedEntry[]): Promise<string[]> {
  const numbered = entries.map((entry, index) => ({ number: index + 1, entry }));
  const masked = await new FeedMasker(mask).push(numbered, true);
  return masked.flatMap(({ entry }) => ('text' in entry ? entry.text : []));
}

test('a text that a lost worker left unfinished is not shown, and one that it finished is', async () => {
  expect(await textsOf([text('pin 1234'), RESUMED, { type: 'reset', reason: '' }, text('12345678')])).toEqual(['#']);
  expect(await textsOf([text('pin 1234'), text('5678'), RESUMED])).toEqual(['pin #']);
});
