import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json, mcpLine, McpProgress, readMcpMessage } from '#contracts';
import { callData, methodOf, type Outcome, outputOf, withOutput } from './calls.js';
import { decodeHeader, encodeHeader, mirroredHeaders } from './mirrored-headers.js';
import { isAllowedOrigin } from './origin.js';
import { TextFiles } from './text-files.js';

const SEEDED = { seed: 19, numRuns: 200 };
const METHODS = ['tools/call', 'resources/read', 'prompts/get'];
const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string().map((text) => `=?base64?${text}?=`),
);
const block = (text: string) => ({ type: 'text', text });

test('any text goes into a header that HTTP allows, and comes back the same', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(encodeHeader(text)).toMatch(/^(?! )[ -~]*(?<! )$/);
      expect(decodeHeader(encodeHeader(text))).toBe(text);
    }),
    SEEDED,
  );
});

test('of two arguments with one value, a header follows the one of its name, and goes with it', async () => {
  const call = (input: object) =>
    readMcpMessage(Json.of({ jsonrpc: '2.0', method: 'tools/call', params: { arguments: input } }));
  const headers = {
    'mcp-param-home-region': 'eu',
    'mcp-param-target': 'eu',
    'mcp-param-count': '2.0',
    'mcp-param-gone': 'true',
  };
  const before = call({ home_region: 'eu', nested: { target: 'eu' }, count: 2, gone: true });
  const after = call({ home_region: 'eu', nested: { target: 'us' }, count: 2 });
  expect(
    await mirroredHeaders(headers, before, after, () => Promise.reject(new Error('each mirrors an argument'))),
  ).toEqual({
    'mcp-param-home-region': 'eu',
    'mcp-param-target': 'us',
    'mcp-param-count': '2.0',
  });
});

test("no tool's name makes its call pass for a resource or a prompt", () => {
  const names = fc.oneof(fc.string(), fc.constantFrom(...METHODS, 'a__resources/read'));
  fc.assert(
    fc.property(names, names, fc.constantFrom(...METHODS), (server, name, method) => {
      expect(methodOf(callData(server, method, Json.of({ name }), 'call_1'))).toBe(method);
    }),
    SEEDED,
  );
});

test('an output that hooks hand back as they got it gives the same result', () => {
  const results = fc.record(
    { content: fc.array(fc.string().map(block)), structuredContent: fc.jsonValue(), isError: fc.boolean() },
    { requiredKeys: ['content'] },
  );
  fc.assert(
    fc.property(results, (result) => {
      const outcome: Outcome = { field: 'result', value: Json.of(result) };
      expect(withOutput('tools/call', undefined, outcome, outputOf(outcome)).value.equals(outcome.value)).toBe(true);
    }),
    SEEDED,
  );
});

test.each([
  ['tools/call', null, { content: [block('')] }],
  ['tools/call', [block('a')], { content: [block('a')] }],
  ['tools/call', { rows: 1 }, { content: [block('{"rows":1}')] }],
  ['resources/read', 'a', { contents: [{ uri: 'u:', mimeType: 'text/plain', text: 'a' }] }],
  ['prompts/get', 'a', { messages: [{ role: 'user', content: block('a') }] }],
])('for %s, the output %j replaces all of the old one', (method, output, members) => {
  const value = Json.of({ resultType: 'complete', content: ['old'], structuredContent: 'old', other: 'old' });
  const replaced = withOutput(method, Json.of({ uri: 'u:' }), { field: 'result', value }, Json.of(output));
  expect(replaced.value.value).toEqual({ resultType: 'complete', ...members });
});

test('files that no hook changed keep their bytes', () => {
  const bytes = fc
    .oneof(fc.uint8Array(), fc.string({ unit: 'binary' }))
    .map((each) => Buffer.from(each).toString('base64'));
  fc.assert(
    fc.property(bytes, fc.constantFrom('blob', 'data'), fc.jsonValue(), (encoded, field, data) => {
      const [files, json] = [new TextFiles(), Json.of({ contents: [{ mimeType: 'a/b', [field]: encoded }], data })];
      expect(files.encode(files.decode(json)).text).toBe(json.text);
    }),
    SEEDED,
  );
});

test("progress rises, however Hookline's reports fall among the server's", () => {
  const reports = fc.array(fc.option(fc.oneof(fc.nat(3), fc.constant(1e15))));
  fc.assert(
    fc.property(reports, (steps) => {
      const progress = new McpProgress('"t"');
      let servers = -1;
      const numbers = steps
        .map((step) => {
          if (step === null) return progress.waiting();
          const params = { progressToken: 't', progress: (servers += step + 1) };
          return progress.follow(Json.of({ method: 'notifications/progress', params }));
        })
        .map((message) => message.get('params')!.get('progress')!.text)
        .map(Number);
      expect(numbers).toEqual([...new Set(numbers)].toSorted((a, b) => a - b));
    }),
    SEEDED,
  );
});

test('a message that is spread over lines goes out as one', () => {
  expect(mcpLine(Json.trusted('{\r\n "a": "b\\n c"\n}'))).toBe('{"a":"b\\n c"}');
});

test('only web pages of other sites are refused', () => {
  const isAllowed = (origin?: string) => isAllowedOrigin(origin, 'https://hooks.example');
  const own = [
    undefined,
    'https://hooks.example',
    'http://localhost:6274',
    'http://127.0.0.1',
    'http://[::1]:1',
    'app://editor',
  ];
  expect(own.filter((origin) => !isAllowed(origin))).toEqual([]);
  expect(
    ['null', 'http://hooks.example', 'https://localhost.example', 'http://127.0.0.1.example'].filter(isAllowed),
  ).toEqual([]);
});

test.each([
  ['text/plain; charset=utf-8', '4111111111111111'],
  ['text/plain; charset=latin1', 'token=abcd1234abcd1234'],
  ['text/plain', 'Y2FyZA=4111111111111111'],
])('plain text beside the type %s is not taken for base64, which would hide it from rules', (mimeType, data) => {
  const json = Json.of({ structuredContent: { mimeType, data } });
  expect(new TextFiles().decode(json).text).toBe(json.text);
});
