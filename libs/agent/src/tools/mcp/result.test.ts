import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { newProgress } from '../../progress.js';
import { SecretMask } from '../secret-mask.js';
import { ToolError } from '../tool-error.js';
import { readMcpOutput } from './result.js';

const KEY = 'a-long-and-secret-key';
const PNG = Buffer.from('89504e470d0a1a0a0000', 'hex').toString('base64');
const mask = new SecretMask('https://crm.example/mcp', { 'x-key': KEY });
const text = (said: string) => ({ type: 'text', text: said });

function read(result: unknown): any {
  const output = readMcpOutput(Json.of(result), mask, newProgress());
  return output instanceof Json ? output.value : output;
}

test('the model sees both a summary and its data, with every digit and no key of the connection', () => {
  const structuredContent = Json.trusted(`{"id":9007199254740993,"key":"${KEY}"}`);
  expect(read({ content: [text('Found 1.')], structuredContent })).toEqual({
    text: 'Found 1.',
    structuredContent: { id: 9007199254740993n, key: '[hidden]' },
  });
});

test.each([
  ['data alone', [], { a: 1 }, { a: 1 }],
  ['data that is no object', undefined, [0], [0]],
  ['data that the text repeats', [text('{ "b": 2, "a": 1 }')], { a: 1, b: 2 }, { a: 1, b: 2 }],
  ['a value that Python wrapped', [text('sunny')], { result: 'sunny' }, 'sunny'],
  ['a list that Python wrapped', [text('a'), text('b')], { result: ['a', 'b'] }, 'a\nb'],
  ['nothing', [], undefined, ''],
  ['nulls', null, null, ''],
  ['text with no block around it', 'plain', undefined, 'plain'],
])('%s is shown once', (_, content, structuredContent, shown) => {
  expect(read({ content, structuredContent })).toEqual(shown);
});

test('every part is shown or named, and the first image that a model takes is attached', () => {
  const { output, picture } = read({
    content: [
      { type: 'image', mimeType: 'image/svg+xml', data: btoa('<svg/>') },
      { type: 'image', mimeType: 'image/png', data: PNG },
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      { type: 'resource_link', name: 'Report', uri: 'doc:1', mimeType: 'text/csv', description: 'Of May.' },
      { type: 'resource', resource: { uri: 'doc:2', mimeType: 'text/plain', blob: btoa('a,b') } },
      { type: 'resource', resource: { uri: 'doc:3', mimeType: 'application/pdf', blob: 'AAAA' } },
      { type: 'hologram' },
    ],
  });
  expect(picture).toEqual({ mediaType: 'image/png', data: PNG });
  expect(output.value.split('\n')).toEqual([
    '[image/svg+xml, which cannot be shown]',
    '[image/png, attached]',
    '[audio/wav, which cannot be shown]',
    'Report: doc:1 (text/csv) Of May.',
    'a,b',
    '[doc:3, application/pdf, which cannot be shown]',
    '[hologram, which cannot be shown]',
  ]);
});

test('a failure keeps its data too', () => {
  expect(() => read({ isError: true, content: [text('No.')], structuredContent: { code: 7 } })).toThrow(
    /No\..*"code":7/,
  );
});

test('no result is too odd to read', () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const block = fc.dictionary(fc.constantFrom('type', 'text', 'data', 'blob', 'mimeType', 'resource'), any);
  const result = fc.record({ content: fc.oneof(any, fc.array(block)), structuredContent: any, isError: any });
  const check = (each: unknown) => {
    try {
      read(each);
    } catch (error) {
      expect(error).toBeInstanceOf(ToolError);
    }
  };
  fc.assert(fc.property(fc.oneof(any, result), check), { seed: 1, numRuns: 300 });
});
