import { expect, test } from 'vitest';
import type { Round } from '../compare/report.js';
import { judge } from './report.js';

function round(name: string, values: Record<string, number>): Round {
  return Object.fromEntries(Object.entries(values).map(([who, value]) => [who, [{ name, unit: '', value }]]));
}

test("the added time is against the model's own in the same round, and leaves out a round without it", () => {
  const rounds = [{ hookline: 90 }, { hookline: 7, direct: 3 }, { direct: 0.1 }] as Record<string, number>[];
  expect(judge(rounds.map((values) => round('first-token: median', values)))).toMatchObject([
    { name: 'first-token: added at the median', value: 4, met: true },
  ]);
});

test('a rate is judged against each peer that ran', () => {
  expect(judge([round('plain: requests', { hookline: 400, litellm: 100 })])).toMatchObject([
    { name: 'plain: requests, against litellm', ratio: 4, met: false },
  ]);
});
