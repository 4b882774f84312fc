import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EchoMask } from './echo-mask.js';

const mask = (secrets: string[], text: string, truncated = false) =>
  new EchoMask(secrets).apply(Buffer.from(text), truncated).toString();

test('any header value is masked, as text and in JSON', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z][ -~¡-ÿ]{7,80}$/, { size: 'max' }), (secret) => {
      expect(mask([secret], `\n${secret}\n${JSON.stringify(secret)}`)).toBe('\n[hidden]\n"[hidden]"');
    }),
    { seed: 1 },
  );
});

test.each(['a\\/b&c=secret', 'a/b\\u0026c=secret', 'a/b&amp;c=secret', 'a%2Fb%26c%3Dsecret'])(
  '%s is masked',
  (echo) => {
    expect(mask(['a/b&c=secret'], `<${echo}>`)).toBe('<[hidden]>');
  },
);

test('a secret cut by the size limit is masked too', () => {
  expect(mask(['sk-1234567890'], 'key: sk-12345', true)).toBe('key: [hidden]');
});

test('a short value is masked only as a whole word', () => {
  expect(mask(['1', ''], '{"version":"1","code":4012}')).toBe('{"version":"[hidden]","code":4012}');
});
