import { expect, test } from 'vitest';
import { judge, resultsOf, type Round } from './report.js';

function round(rates: Record<string, number>): Round {
  const figures = (value: number) => [{ name: 'single: deliveries', unit: '/s', value }];
  return Object.fromEntries(Object.entries(rates).map(([contestant, rate]) => [contestant, figures(rate)]));
}

test('a ratio compares figures of the same round, and leaves out a round that one side failed', () => {
  const rounds = [round({ hookline: 900 }), round({ hookline: 40, textbook: 10 }), round({ textbook: 1 })];
  expect(resultsOf(rounds, 'hookline')).toMatchObject([{ value: 40, ratio: 4 }]);
});

test('Hookline is judged against the peer with the highest median, and only where both were measured', () => {
  const rounds = [90, 10, 10].map((svix) => round({ hookline: 50, svix, outpost: 20 }));
  expect(judge(rounds, ['svix', 'outpost', 'convoy'])).toMatchObject([
    { name: 'hookline against outpost, single: deliveries', ratio: 2.5, met: false },
  ]);
});
