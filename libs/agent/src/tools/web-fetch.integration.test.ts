import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { flood, type Respond, startEgress, startReceiver } from '../../../egress/test/listeners.js';
import { RUN, tryTool } from '../../test/tool-trial.js';
import { bindTool, type ToolContext } from './tool.js';
import { webFetch } from './web-fetch.js';

const GBK = Buffer.from([0xc4, 0xe3, 0xba, 0xc3]);

async function site(respond: Respond) {
  const receiver = await startReceiver(respond);
  const tool = bindTool(webFetch, { egress: startEgress(), run: RUN } as ToolContext);
  return { ...receiver, read: (input = {}) => tryTool(tool, { url: `${receiver.url}/docs/page`, ...input }) };
}

const page = (type: string, body: string | Buffer, headers = {}) =>
  site((response) => response.writeHead(200, { ...(type && { 'content-type': type }), ...headers }).end(body));

test('a page becomes its words, with whole links and no scripts', async () => {
  const html = `<!doctype html><html><head><title>Prices</title><style>p{}</style></head><body><script>go()</script>
    <h1>Tea &amp; cake</h1><p hidden>unseen</p><p>See <a href="more">more</a> or <a href="#top">top</a>.</p>
    <table><tr><td>tea</td><td>2</td></tr><tr><td>cake</td><td>3</td></tr></table></body></html>`;
  const { read, url, requests } = await page('text/html', gzipSync(html), { 'content-encoding': 'gzip' });
  expect((await read()).split(/\n+/)).toEqual([
    'Prices',
    'Tea & cake',
    `See more [${url}/docs/more] or top.`,
    '| tea | 2',
    '| cake | 3',
  ]);
  expect(requests.map(({ method }) => method)).toEqual(['GET']);
});

test.each([
  ['4', 'iv. tea'],
  ['10000', '10000. tea'],
  ['1.2345', '1.2345. tea'],
])('a list in Roman numerals may start at %s', async (start, text) => {
  expect(await (await page('text/html', `<ol type="i" start="${start}"><li>tea</ol>`)).read()).toBe(text);
});

test.each([
  ['text/plain; charset="GB2312"', GBK, '你好'],
  ['text/html', Buffer.concat([Buffer.from('<meta charset=gbk><p>'), GBK]), '你好'],
  [
    '',
    Buffer.concat([Buffer.from('<html><meta http-equiv=Content-Type content="text/html; charset=GBK">'), GBK]),
    '你好',
  ],
  ['text/plain; charset=gbk', Buffer.from('\ufeff你好'), '你好'],
  ['text/plain', Buffer.from('\ufeff你好', 'utf16le'), '你好'],
  ['text/plain; charset=unheard-of', Buffer.from('你好'), '你好'],
  ['text/plain', Buffer.from('你好世界').subarray(0, -1), '你好世'],
  ['text/plain; charset=iso-8859-1', Buffer.from('caf\xe9 \x805', 'latin1'), 'café €5'],
  ['text/plain', Buffer.from('<meta charset=gbk>你好'), '<meta charset=gbk>你好'],
  ['application/json', Buffer.from('{"a":"<b>"}'), '{"a":"<b>"}'],
])('text is read in its own encoding: %s %#', async (type, body, text) => {
  expect(await (await page(type, body)).read()).toBe(text);
});

test.each([
  ['image/png', 'anything'],
  ['application/octet-stream', 'PK\x03\x04\0\0'],
  ['text/html', '%PDF-1.7'],
])('binary content is refused: %s', async (type, body) => {
  expect(await (await page(type, body)).read()).toMatchObject({
    kind: 'refused',
    message: expect.stringMatching('binary'),
  });
});

test('text that names no charset and is not UTF-8 is refused', async () => {
  expect(await (await page('text/plain', Buffer.from('caf\xe9 5', 'latin1'))).read()).toMatchObject({
    kind: 'refused',
    message: expect.stringMatching('names no charset and is not UTF-8'),
  });
});

test('five redirects are followed, and a sixth is not', async () => {
  const { read, url } = await site((response, request) => {
    const left = Number(request.url!.slice(1));
    return left ? response.writeHead(302, { location: `/${left - 1}` }).end() : response.end('here');
  });
  expect(await read({ url: `${url}/5` })).toBe(`[redirected to ${url}/0]\nhere`);
  expect(await read({ url: `${url}/6` })).toMatchObject({ kind: 'refused' });
});

test('a redirect may be written in raw UTF-8', async () => {
  const location = Buffer.from('/你').toString('latin1');
  const { read } = await site((response, { url }) =>
    url === '/docs/page' ? response.writeHead(301, { location }).end() : response.end(url),
  );
  expect(await read()).toMatch(/\n\/%E4%BD%A0$/);
});

test('a redirect is guarded like the first address', async () => {
  const outside = await startReceiver(undefined, { host: '127.0.0.2' });
  const { read } = await site((response) => response.writeHead(302, { location: outside.url }).end());
  expect(await read()).toMatchObject({ kind: 'refused', message: expect.stringContaining('not a public address') });
  expect(outside.accepted).toEqual([]);
});

test('failures are typed', async () => {
  const { read, url } = await site((response, request) => response.writeHead(Number(request.url!.slice(1))).end());
  const kinds = { 404: 'not_found', 403: 'refused', 429: 'rate_limit', 503: 'busy', 500: 'other', 302: 'refused' };
  for (const [status, kind] of Object.entries(kinds))
    expect(await read({ url: `${url}/${status}` })).toMatchObject({ kind });
  expect(await read({ url: 'a page about tea' })).toMatchObject({ kind: 'invalid_input' });
});

test('a long text comes in parts that add up to it', async () => {
  const text = `a${'😀'.repeat(20_000)}`;
  const { read } = await page('text/plain', text);
  const [first, note] = (await read()).split('\n');
  expect(first + (await read({ start: Number(/start (\d+)/.exec(note)![1]) }))).toBe(text);
});

test('an endless page is cut off', async () => {
  const { read } = await site(flood().respond);
  expect(await read({ start: 2 * 1024 * 1024 - 1 })).toBe('x\n[cut off after 2097152 bytes]');
});

test.each([
  ['nested', '<div>'.repeat(400_000)],
  ['indented', `${'<ul><li>'.repeat(90)}${'x<br>'.repeat(400_000)}`],
])('a page that is %s beyond reason gives a short text or a refusal', async (_, html) => {
  const result = await (await page('text/html', html)).read();
  expect(typeof result === 'string' ? result.length < 28_000 : result.kind === 'refused').toBe(true);
});
