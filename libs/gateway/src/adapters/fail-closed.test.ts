import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { Problem } from '#contracts';
import { claudeCode } from './claude-code.js';
import { failClosed } from './fail-closed.js';

test.each(['before', 'after'])('a body that flows %s its key is refused is not collected', async (when) => {
  const request = new PassThrough();
  const fallback = failClosed(claudeCode)(request as unknown as IncomingMessage);
  const flow = () => once(request.resume(), 'resume');
  if (when === 'before') await flow();
  expect(await fallback(new Problem('unauthorized', 'the API key is not known'), undefined)).toBeUndefined();
  if (when === 'after') await flow();
  expect(request.listenerCount('data')).toBe(0);
});
