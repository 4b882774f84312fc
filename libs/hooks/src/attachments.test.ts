import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, type HookEvent, Json } from '#contracts';
import { findAttachments } from './attachments.js';
import { Chain, type ChainHook } from './chain.js';
import { Re2Pattern } from './redaction/re2-pattern.js';
import { Redactor } from './redaction/redactor.js';
import { EventTextCache } from './redaction/texts.js';

const BASE64 = `iVBORw0KGgo${'Ab/123456789+key'.repeat(200)}`;
const URL = `data:image/png;base64,${BASE64}`;

function eventOf(data: object): HookEvent {
  return { id: 'evt_1', type: 'a.b', data: Json.of(data), metadata: Json.EMPTY_OBJECT, reply: null } as HookEvent;
}

async function redacted(data: object, ...patterns: string[]): Promise<unknown> {
  const redactor = new Redactor(patterns.map((each) => ({ finder: new Re2Pattern(each), replacement: '#' })));
  const [event, texts] = [eventOf(data), new EventTextCache()];
  return texts.replace(event, await redactor.redact(texts.of(event), 60_000, DEFAULT_LIMITS)).data.value;
}

test('a chance match leaves an attachment whole, also after an edit before it', async () => {
  const files = { url: URL, file: { mimeType: 'a/b', data: BASE64 } };
  expect(await redacted({ note: 'key1 123456789', ...files }, '\\d{9}', 'key\\S+')).toEqual({ note: '# #', ...files });
});

test.each([
  ['.+', '#', '#'],
  ['data:image/\\S+', '#', BASE64],
  ['[A-Za-z0-9+/]{200,}', 'data:image/png;base64,#', '#'],
])('%s is written for attachments, and masks them', async (pattern, url, data) => {
  expect(await redacted({ url: URL, mimeType: 'a/b', data: BASE64 }, pattern)).toMatchObject({ url, data });
});

test('the same text in a field that is no attachment is searched', async () => {
  const data = { mimeType: 'a/b', data: BASE64, password: BASE64 };
  expect(await redacted(data, 'password=\\S+')).toEqual({ ...data, password: '#' });
});

test('a script that moves or drops the attachments of a large event leaves the right ones, whole', async () => {
  const [first, second] = ['A', 'B'].map((end) => URL + end.repeat(DEFAULT_LIMITS.eventBytes));
  const limits = { ...DEFAULT_LIMITS, eventBytes: DEFAULT_LIMITS.proxyBytes };
  const partsAfter = async (change: (parts: string[]) => string[]): Promise<unknown[]> => {
    const chain = new Chain(eventOf({ parts: [first, second] }), {
      limits,
      decide: async (_, { event }) => {
        const { parts } = event.data.value as { parts: string[] };
        expect(event.data.text.length).toBeLessThan(1000);
        return { answer: Json.of({ data: { parts: change(parts) } }) };
      },
      called() {},
      filterFailed() {},
    });
    const script = { id: 's', name: 's', local: true, onFailure: 'block', timeoutMs: 5000 } as ChainHook;
    const { parts } = (await chain.run([script])).event.data.value as { parts: string[] };
    return parts.map((part) => (part === first ? 'first' : part === second ? 'second' : part.slice(0, 30)));
  };
  expect(await partsAfter((parts) => ['note', ...parts])).toEqual(['note', 'first', 'second']);
  expect(await partsAfter((parts) => parts.slice(1))).toEqual(['second']);
});

test('text that only starts like a data URL is no attachment', () => {
  const url = `data:image/png;base64,${'A'.repeat(300)}`;
  const text = `data: ${'Write to ann@example.com. '.repeat(12)},`;
  const found = findAttachments(Json.of([{ data: text }, { data: url }, { url }]).text);
  expect(found.map(({ value }) => value)).toEqual([url, url]);
});
