import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { type Lookup, Resolver } from './resolver.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = () => new Promise<never>(() => {});

test('a slow name takes one lookup, however many requests wait for it', async () => {
  const lookup = vi.fn<Lookup>((name) => (name === 'slow.test' ? never() : Promise.resolve(['192.0.2.1'])));
  const resolver = new Resolver(lookup);
  for (let i = 0; i < 100; i++) void resolver.resolve('slow.test');
  expect(await resolver.resolve('quick.test')).toEqual(['192.0.2.1']);
  expect(lookup.mock.calls).toEqual([['slow.test'], ['quick.test']]);
});

test('an answer is kept briefly, and then a change is seen', async () => {
  const resolver = new Resolver(vi.fn<Lookup>().mockResolvedValueOnce(['192.0.2.1']).mockResolvedValue(['192.0.2.2']));
  await resolver.resolve('a.test');
  expect(await resolver.resolve('a.test')).toEqual(['192.0.2.1']);
  await vi.advanceTimersByTimeAsync(10_001);
  expect(await resolver.resolve('a.test')).toEqual(['192.0.2.2']);
});

test('a known name keeps working while lookups are stuck', async () => {
  const resolver = new Resolver(vi.fn<Lookup>(never).mockResolvedValueOnce(['192.0.2.1']));
  await resolver.resolve('a.test');
  await vi.advanceTimersByTimeAsync(60_000);
  const addresses = resolver.resolve('a.test');
  await vi.advanceTimersByTimeAsync(500);
  expect(await addresses).toEqual(['192.0.2.1']);
});

test('a failure is kept for a second only', async () => {
  const failure = Object.assign(new Error(), { code: 'EAI_AGAIN' });
  const resolver = new Resolver(vi.fn<Lookup>().mockRejectedValueOnce(failure).mockResolvedValue(['192.0.2.1']));
  await expect(resolver.resolve('a.test')).rejects.toThrow('the name server gave no answer (EAI_AGAIN)');
  await expect(resolver.resolve('a.test')).rejects.toMatchObject({ kind: 'dns' });
  await vi.advanceTimersByTimeAsync(1001);
  expect(await resolver.resolve('a.test')).toEqual(['192.0.2.1']);
});
