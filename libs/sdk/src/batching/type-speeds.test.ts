import { expect, onTestFinished, test, vi } from 'vitest';
import { TypeSpeeds } from './type-speeds.js';

test('a brief stall keeps a type out of batches briefly, and does not shorten the time that a slow hook earned', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const speeds = new TypeSpeeds();
  speeds.learn('slow', { hooks: [{ durationMs: 3000 }] });
  for (const durationMs of [12, 0]) {
    for (const type of ['slow', 'stalled']) speeds.learn(type, { hooks: [{ durationMs }] });
  }
  const after = (ms) => (vi.advanceTimersByTime(ms), [speeds.get('slow'), speeds.get('stalled')]);
  expect(after(5000)).toEqual(['slow', 'slow']);
  expect(after(2000)).toEqual(['slow', undefined]);
  expect(after(600_000)).toEqual([undefined, undefined]);
});
