import { expect, test } from 'vitest';
import { relabelError } from './field-errors.js';

const LABELS = new Map([
  ['baseUrl', 'Base URL'],
  ['config.publicUrl', 'Public URL'],
]);

test.each([
  ['config.url', 'config.url', 'config.url cannot be used', 'Field cannot be used'],
  ['events', 'events[1]', 'events[1]: no such pattern', 'Field (item 2): no such pattern'],
  ['headers', 'headers.X-Key', 'headers.X-Key is not allowed', 'Field "X-Key" is not allowed'],
  ['apiKey', 'apiKey', 'apiKey must be given again with baseUrl', 'Field must be given again with Base URL'],
  ['name', 'name', 'name needs config.publicUrl or publicUrl', 'Field needs Public URL or Public URL'],
  ['name', 'name', 'name "baseUrl" is taken', 'Field "baseUrl" is taken'],
  ['filter', 'filter', 'filter reads data.baseUrl, not toolName', 'Field reads data.baseUrl, not toolName'],
  ['name', 'name', 'names are unique', 'names are unique'],
])('a fault of %s at %s, "%s", reads "%s"', (field, path, message, shown) => {
  expect(relabelError({ path, message }, { path: field, label: 'Field' }, LABELS)).toBe(shown);
});
