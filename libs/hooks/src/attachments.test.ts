import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { findAttachments } from './attachments.js';

test('text that only starts like a data URL is no attachment', () => {
  const url = `data:image/png;base64,${'A'.repeat(300)}`;
  const text = `data: ${'Write to ann@example.com. '.repeat(12)},`;
  expect(findAttachments(Json.of([{ data: text }, { data: url }, { url }]))).toEqual([url, url]);
});
