import fc from 'fast-check';
import { expect, test } from 'vitest';
import { previewParts, readParts } from './content-parts.js';

const outline = (content: unknown) =>
  readParts(content).map((part) => (part.kind === 'text' ? part.text : `<${part.label}: ${part.detail}>`));

test.each([
  ['plain', 'plain'],
  [{ type: 'text', text: 'a' }, 'a'],
  [{ type: 'input_text', text: 'b' }, 'b'],
  [{ type: 'output_text', text: 'c', annotations: [] }, 'c'],
  [{ type: 'refusal', refusal: 'No.' }, 'No.'],
  [{ type: 'image_url', image_url: { url: 'https://ann:pw@cdn.example/a.png?sig=1' } }, '<Image: cdn.example>'],
  [{ type: 'input_image', image_url: 'data:image/png;base64,AAAA' }, '<Image: image/png>'],
  [{ type: 'image', source: { type: 'base64', media_type: 'image/gif', data: 'AAAA' } }, '<Image: image/gif>'],
  [{ type: 'image', mimeType: 'image/jpeg', data: 'AAAA' }, '<Image: image/jpeg>'],
  [{ type: 'input_audio', input_audio: { data: 'AAAA', format: 'wav' } }, '<Audio: wav>'],
  [{ type: 'file', file: { filename: 'a\u202efdp.exe', file_data: 'AAAA' } }, '<File: a\\u202efdp.exe>'],
  [{ type: 'input_file', file_id: 'file-1' }, '<File: file-1>'],
  [{ type: 'document', title: 'Terms', source: { type: 'url', url: 'https://a.example' } }, '<File: Terms>'],
  [{ type: 'resource', resource: { uri: 'file:///a.txt', text: 'x' } }, '<File: file:///a.txt>'],
  [{ type: 'hologram' }, '<hologram: undefined>'],
  [null, '<Part: undefined>'],
])('%j reads as %s', (part, shown) => {
  expect(outline([part])).toEqual([shown]);
});

test('the note of a text that was stored cut is told from the text', () => {
  expect(readParts('long… [12345 more characters]')).toEqual([
    { kind: 'text', text: 'long', cutNote: '… [12345 more characters]' },
  ]);
  expect(outline('a… [1 more characters] and on')).toEqual(['a… [1 more characters] and on']);
});

test('any content can be read, and its preview keeps to both limits and splits no character', () => {
  const field = fc.constantFrom('type', 'text', 'source', 'url', 'image_url', 'file', 'name', '__proto__');
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('image', 'file', 'http://[', 'data:'));
  const content = fc.array(fc.anything({ key: field, values: [text, fc.integer(), fc.constant(null)] }));
  fc.assert(
    fc.property(content, (given) => {
      const parts = readParts(given);
      const shown = previewParts(parts, 3, 10) ?? parts;
      const texts = shown.map((part) => (part.kind === 'text' ? part.text : ''));
      expect(shown.length).toBeLessThanOrEqual(3);
      expect(texts.join('').length).toBeLessThanOrEqual(10 + '…'.length);
      expect(texts.join('')).not.toMatch(/\p{Cs}/u);
    }),
    { seed: 19 },
  );
});
