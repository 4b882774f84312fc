import { expect, test } from 'vitest';
import { PayloadRoom } from './payload-room.js';

const never = () => new Promise<string>(() => {});
const done = () => Promise.resolve('done');
const payload = 'é'.repeat(200);

test("a tenant's payloads are refused past its share of bytes, until a call ends or is abandoned", async () => {
  const room = new PayloadRoom(1000);
  await expect(room.carry('a', payload, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  const abandoned = new AbortController();
  void room.carry('a', payload, never, abandoned.signal);
  await expect(room.carry('a', payload, done)).rejects.toMatchObject({ reason: 'busy', mayHaveActed: false });
  expect(await room.carry('b', 'small', done)).toBe('done');
  abandoned.abort();
  expect(await room.carry('a', payload, done)).toBe('done');
  expect(await room.carry('a', payload, done)).toBe('done');
});
