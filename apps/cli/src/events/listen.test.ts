import { expect, test } from 'vitest';
import { parseListenTarget } from './listen.js';

test.each([
  ['3000', 'http://localhost:3000/'],
  [':3000/in?a=%2F', 'http://localhost:3000/in?a=%2F'],
  [' 127.0.0.1:8080/in ', 'http://127.0.0.1:8080/in'],
  ['https://app.test/in', 'https://app.test/in'],
])('%s is %s', (typed, url) => expect(parseListenTarget(typed).href).toBe(url));

test.each(['', '0', '70000', '300000', '/webhook', 'webhook', 'ftp://localhost:21'])('%j is no target', (typed) => {
  expect(() => parseListenTarget(typed)).toThrow('must be a port or an http(s) URL');
});
