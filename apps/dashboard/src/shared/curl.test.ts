import { execFile, spawnSync } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { once } from 'node:events';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { hasProgram } from '../../../../test/support/programs.js';
import { toCurlCommand, shellQuote } from './curl.js';

const awkward = fc.constantFrom(
  "'",
  '"',
  '\\',
  '$X',
  '$(echo a)',
  '`echo a`',
  '!',
  '\n',
  '\r',
  ' ',
  '*',
  '~',
  '#',
  '%s',
  '@',
);
const character = fc.string({ unit: 'binary', maxLength: 3 }).map((piece) => piece.replaceAll('\0', ''));
const word = fc.array(fc.oneof(awkward, character)).map((pieces) => pieces.join(''));

test.each(['sh', 'bash', 'zsh'].filter((shell) => spawnSync(shell, ['-c', ':']).status === 0))(
  '%s reads any quoted text back as it was',
  (shell) => {
    fc.assert(
      fc.property(fc.array(word, { minLength: 20, maxLength: 40 }), (words) => {
        const { stdout } = spawnSync(shell, {
          input: `printf '%s\\0' ${words.map(shellQuote).join(' ')}`,
          encoding: 'utf8',
        });
        expect(stdout.split('\0').slice(0, -1)).toEqual(words);
      }),
      { seed: 8, numRuns: 20 },
    );
  },
);

test.skipIf(!hasProgram('curl')).each([
  ['JSON', `{"say":"it's $HOME \\n 张三","id":9007199254740993}`],
  ['what looks like the name of a file', '@notes.txt'],
  ['more than one argument can hold', `%s\\n'张`.repeat(40_000)],
])('the command posts %s byte for byte, with the key of the environment', async (_, body) => {
  const got: object[] = [];
  const server = createServer((request, response) => {
    const { url, headers } = request;
    void text(request).then((sent) => (got.push({ url, headers, sent }), response.end()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const path = "/in?a[]=1&b='{2}'";
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
  const shell = execFile('sh', { env: { PATH: process.env.PATH, HOOKLINE_API_KEY: 'from-env' } });
  shell.stdin!.end(toCurlCommand({ url, headers: { 'x-note': "it's" }, body, withKey: true }));
  await once(shell, 'close');
  expect(got).toMatchObject([
    { url: path, headers: { 'x-note': "it's", authorization: 'Bearer from-env' }, sent: body },
  ]);
});
