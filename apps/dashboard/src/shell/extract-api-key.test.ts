import { expect, test } from 'vitest';
import { extractApiKey } from './extract-api-key.js';

test.each([
  'hl_abc',
  ' \u00a0hl_abc\r\n',
  '\ufeffhl_\u200babc',
  'Bearer hl_abc',
  "'Authorization: bearer  hl_abc'",
  '“hl_abc”',
  'export HOOKLINE_API_KEY="hl_abc"',
  '  API key    hl_abc',
])('%j is read as the key alone', (text) => expect(extractApiKey(text)).toBe('hl_abc'));

test('an admin key keeps the spaces and quotes inside it', () => {
  expect(extractApiKey(' it\'s a "long" phrase ')).toBe('it\'s a "long" phrase');
});
