import { expect, test } from 'vitest';
import { PayloadLimiter } from './payload-limiter.js';

const never = () => new Promise<string>(() => {});
const done = () => Promise.resolve('done');
const payload = 'é'.repeat(200);

test("a tenant's payloads are refused past its share of bytes, until a call ends or is abandoned", async () => {
  const room = new PayloadLimiter(1000);
  await expect(room.run('a', payload, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  const abandoned = new AbortController();
  void room.run('a', payload, never, abandoned.signal);
  await expect(room.run('a', payload, done)).rejects.toMatchObject({ reason: 'busy', mayHaveActed: false });
  expect(await room.run('b', 'small', done)).toBe('done');
  abandoned.abort();
  expect(await room.run('a', payload, done)).toBe('done');
  expect(await room.run('a', payload, done)).toBe('done');
});
