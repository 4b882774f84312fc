import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { decodeSecret, newSecret, signatureHeaders } from './signing.js';

const secretOf = (bytes: Uint8Array) => `whsec_${Buffer.from(bytes).toString('base64')}`;

test('the reference library verifies any body under any valid secret', () => {
  fc.assert(
    fc.property(
      fc.uint8Array({ minLength: 24, maxLength: 64, size: 'max' }),
      fc.string({ unit: 'grapheme' }),
      (key, text) => {
        const body = Buffer.from(JSON.stringify({ text }));
        const headers = signatureHeaders('evt_1', body, [decodeSecret(secretOf(key))!], Date.now());
        expect(new Webhook(secretOf(key)).verify(body, headers)).toEqual({ text });
      },
    ),
    { seed: 1 },
  );
});

test('during a rotation both secrets verify, and no other', () => {
  const secrets = [newSecret(), newSecret()];
  const keys = secrets.map((secret) => decodeSecret(secret)!);
  const headers = signatureHeaders('evt_1', Buffer.from('{}'), keys, Date.now());
  expect(keys.map((key) => key.length)).toEqual([32, 32]);
  for (const secret of secrets) expect(new Webhook(secret).verify('{}', headers)).toEqual({});
  expect(() => new Webhook(newSecret()).verify('{}', headers)).toThrow('No matching signature');
});

const good = secretOf(Buffer.alloc(32, 0xfb));

test.each([
  ['23 bytes', secretOf(Buffer.alloc(23))],
  ['65 bytes', secretOf(Buffer.alloc(65))],
  ['no prefix', good.slice(6)],
  ['another prefix', good.replace('whsec', 'WHSEC')],
  ['no padding', good.slice(0, -1)],
  ['a line break', `${good}\n`],
  ['a stray character', good.replace('+', '+!')],
  ['the URL alphabet', good.replaceAll('+', '-')],
  ['stray bits', good.replace('s=', 't=')],
])('a secret with %s is refused', (_fault, secret) => expect(decodeSecret(secret)).toBeUndefined());
