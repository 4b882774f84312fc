import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PeriodicTask } from './periodic-task.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const take = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function start(task, duty?) {
  const [starts, errors] = [[], []];
  const began = Date.now();
  const onError = (error) => errors.push(error.message);
  const periodic = new PeriodicTask({ pauseMs: 100, duty, onError, task: () => task(starts.push(Date.now() - began)) });
  return { starts, errors, periodic: periodic.start(0) };
}

test.each([
  ['rounds never overlap', 250, 1, [0, 350, 700, 1050, 1400]],
  ['a slow round lengthens the pause', 200, 0.25, [0, 800]],
  ['but to no more than ten pauses', 400, 0.01, [0, 1400]],
])('%s', async (_, taskMs, duty, expected) => {
  const { starts } = start(() => take(taskMs), duty);
  await vi.advanceTimersByTimeAsync(1500);
  expect(starts).toEqual(expected);
});

test('it goes on after an error, and at once when the task has more to do', async () => {
  const { starts, errors } = start(async (round) => {
    if (round === 1) throw new Error('oops');
    return round === 2;
  });
  await vi.advanceTimersByTimeAsync(150);
  expect([starts.length, errors]).toEqual([3, ['oops']]);
});

test('stopping waits for the running round and starts no other', async () => {
  const { starts, periodic } = start(() => take(50));
  await vi.advanceTimersByTimeAsync(10);
  const stopped = vi.fn();
  void periodic.stop().then(stopped);
  await vi.advanceTimersByTimeAsync(10);
  expect(stopped).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1000);
  expect([stopped.mock.calls.length, starts]).toEqual([1, [0]]);
});

test('a round waits until it is wanted, at no cost to its duty, and stopping does not wait for that', async () => {
  const starts = [];
  const began = Date.now();
  const until = () => (starts.length === 1 ? undefined : take(500));
  const task = async () => void starts.push(Date.now() - began);
  const periodic = new PeriodicTask({ pauseMs: 100, duty: 0.1, until, task, onError: () => {} }).start(0);
  await vi.advanceTimersByTimeAsync(800);
  await periodic.stop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(starts).toEqual([500, 600]);
});

test('wake-ups during a round share one more round, which begins at once', async () => {
  const { starts, periodic } = start(() => take(50));
  await vi.advanceTimersByTimeAsync(10);
  const answered = vi.fn();
  void Promise.all([periodic.wake(), periodic.wake()]).then(answered);
  await vi.advanceTimersByTimeAsync(80);
  expect(answered).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(120);
  expect([answered.mock.calls.length, starts]).toEqual([1, [0, 50, 200]]);
});

test('wake-ups do not pile up waits', async () => {
  const [until, task] = [vi.fn(() => new Promise<void>(() => {})), vi.fn()];
  const periodic = new PeriodicTask({ pauseMs: 100, until, task }).start();
  for (let round = 0; round < 3; round++) {
    await vi.advanceTimersByTimeAsync(200);
    await periodic.wake();
  }
  expect([until.mock.calls.length, task.mock.calls.length]).toEqual([1, 3]);
});

test('a task that is not needed has no timer, and starting it twice sets one', async () => {
  let left = 0;
  const periodic = new PeriodicTask({ pauseMs: 100, isNeeded: () => left > 0, task: () => void left-- }).start();
  expect(vi.getTimerCount()).toBe(0);
  left = 2;
  periodic.start().start();
  expect(vi.getTimerCount()).toBe(1);
  await vi.advanceTimersByTimeAsync(1000);
  expect([left, vi.getTimerCount()]).toEqual([0, 0]);
});
