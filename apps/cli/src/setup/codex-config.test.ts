import { expect, test } from 'vitest';
import { codexConfig } from './codex-config.js';

const merge = (text?: string) => codexConfig.merge(text, 'https://example.com');

test.each([
  [undefined, /^# .*\n\[features\]\nunified_exec_tty = false\n$/],
  ['model = "a"\r\n# unified_exec_tty = true', /true\r\n\r\n# .*\r\n\[features\]\r\nunified_exec_tty = false\r\n$/],
])('terminals are switched off once in %j', (before, after) => {
  const { text } = merge(before);
  expect(text).toMatch(after);
  expect(merge(text)).toEqual({ text, warnings: [] });
});

test.each([
  ['\uFEFF[features]\nhooks = true', 1],
  ['features.hooks = true', 1],
  ['[ "features" ]\n', 1],
  ['features = { unified_exec_tty = true }', 0],
])('%j is left alone', (text, warnings) => {
  expect(merge(text)).toEqual({ text, warnings: Array(warnings).fill(expect.stringContaining('unified_exec_tty')) });
});
