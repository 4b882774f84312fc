import { expect, test } from 'vitest';
import { CircuitBreaker } from './breaker.js';

function failing(times, apartMs) {
  const breaker = new CircuitBreaker();
  for (let n = 0; n < times; n++) breaker.failed(n * apartMs);
  return breaker;
}

test.each([
  [19, 1000, true],
  [20, 1000, false],
  [249, 1, true],
  [250, 1, false],
])('after %i failures %i ms apart, admitting a call is %s', (times, apartMs, admits) => {
  expect(failing(times, apartMs).allowsCall(times * apartMs - 1)).toBe(admits);
});

test('probes go one at a time, further apart as the outage lasts, and at most 10 s apart', () => {
  const breaker = failing(250, 0);
  const times = [999, 1000, 1000, 50_000, 54_999, 55_000, 900_000, 909_999, 910_000];
  expect(times.filter((now) => breaker.allowsCall(now))).toEqual([1000, 50_000, 55_000, 900_000, 910_000]);
});

test('one success closes it and starts the count again', () => {
  const breaker = failing(250, 0);
  breaker.succeeded();
  breaker.failed(5000);
  expect([breaker.allowsCall(5000), breaker.allowsCall(5000)]).toEqual([true, true]);
});
