import { expect, test } from 'vitest';
import { targetUrl } from './target.js';

test.each([
  ['3000', 'http://localhost:3000/'],
  [':3000/in?a=%2F', 'http://localhost:3000/in?a=%2F'],
  [' 127.0.0.1:8080/in ', 'http://127.0.0.1:8080/in'],
  ['https://app.test/in', 'https://app.test/in'],
])('%s is %s', (typed, url) => expect(targetUrl(typed).href).toBe(url));

test.each(['', '0', '70000', '300000', '/webhook', 'webhook', 'ftp://localhost:21'])('%j is no target', (typed) => {
  expect(() => targetUrl(typed)).toThrow('must be a port or an http(s) URL');
});
