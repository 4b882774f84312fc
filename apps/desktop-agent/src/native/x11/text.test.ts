import { expect, test } from 'vitest';
import { decodeText } from './text.js';

test.each([
  ['caf\xe9', 'café'],
  ['caf\xc3\xa9', 'café'],
  ['a \x1b$(AVPND\x1b(B b', 'a 中文 b'],
  ['\x1b$(BF|K\\', '日本'],
  ['\xe9\x1b%G\xe2\x80\x93\x1b%@!', 'é–!'],
])('the title %j is read as %s', (bytes, title) => {
  expect(decodeText(Buffer.from(bytes, 'latin1'))).toBe(title);
});
