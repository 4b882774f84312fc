import { expect, test } from 'vitest';
import { Vault } from './vault.js';

const [vault, stranger] = [1, 2].map((byte) => new Vault(Buffer.alloc(32, byte)));

test('a value comes back whole, and is sealed differently each time', () => {
  const value = { token: 'plain words \0 \ud83d 张三' };
  const sealed = vault.encrypt(value, 'hk_1');
  expect(vault.decrypt(sealed, 'hk_1')).toEqual(value);
  expect(sealed.includes('plain words')).toBe(false);
  expect(sealed.equals(vault.encrypt(value, 'hk_1'))).toBe(false);
});

test('it does not open for another row or key, or with any byte changed or cut off', () => {
  const sealed = vault.encryptText('token', 'hk_1');
  expect(() => vault.decryptText(sealed, 'hk_2')).toThrow('authenticate');
  expect(() => stranger.decryptText(sealed, 'hk_1')).toThrow('authenticate');
  for (const at of sealed.keys()) {
    const changed = sealed.map((byte, index) => (index === at ? byte ^ 1 : byte));
    expect(() => vault.decryptText(changed, 'hk_1')).toThrow('authenticate');
    expect(() => vault.decryptText(sealed.subarray(0, at), 'hk_1')).toThrow(/authenticat|initialization/);
  }
});

test('a digest depends on the text and on the key', () => {
  const digests = [vault.digest('a'), vault.digest('a'), vault.digest('b'), stranger.digest('a')];
  expect(digests.map((digest) => digest.equals(digests[0]))).toEqual([true, true, false, false]);
});
