import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCronTiming, nextFiring, normalizeCron } from './cron.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

function firings(cron: string, timezone: string, from: number, until: number) {
  const times: Date[] = [];
  for (let at = new Date(from); (at = nextFiring({ cron, timezone }, at)!).getTime() < until;) times.push(at);
  return times;
}

/** Zones and the days on which their clocks change: by an hour, by half an hour, and at midnight. */
const CHANGES = [
  ['America/New_York', '2026-03-08'],
  ['America/New_York', '2026-11-01'],
  ['Europe/Berlin', '2026-03-29'],
  ['Europe/Berlin', '2026-10-25'],
  ['Australia/Lord_Howe', '2026-04-05'],
  ['Australia/Lord_Howe', '2026-10-04'],
  ['America/Santiago', '2026-04-04'],
  ['America/Santiago', '2026-09-06'],
] as const;

test.each(CHANGES)('a daily time fires once on each day around a change of the clocks (%s, %s)', (timeZone, day) => {
  const dayOf = new Intl.DateTimeFormat('en-CA', { timeZone });
  const noon = Date.parse(`${day}T12:00Z`);
  const days = [-1, 0, 1].map((offset) => new Date(noon + offset * DAY).toISOString().slice(0, 10));
  for (const hour of [23, 0, 1, 2, 3]) {
    for (const minute of [0, 15, 45]) {
      const cron = `${minute} ${hour} * * *`;
      const fired = firings(cron, timeZone, noon - 3 * DAY, noon + 3 * DAY).map((at) => dayOf.format(at));
      expect([cron, fired.filter((each) => days.includes(each))]).toEqual([cron, days]);
    }
  }
});

test('the next firing is the same from whatever moment a worker asks, also while the clocks change', () => {
  const crons = fc.constantFrom('30 1 * * *', '30 2 * * *', '0 0 * * *', '0,30 1,2 * * *', '0 */2 * * *', '@hourly');
  const minutes = fc.integer({ min: -12 * 60, max: 30 * 60 });
  fc.assert(
    fc.property(fc.constantFrom(...CHANGES), crons, minutes, ([timezone, day], cron, minute) => {
      const midnight = Date.parse(day);
      const asked = new Date(midnight + minute * 60_000 + 250);
      const inTurn = firings(cron, timezone, midnight - 13 * HOUR, asked.getTime() + 26 * HOUR);
      expect(nextFiring({ cron, timezone }, asked)).toEqual(inTurn.find((at) => at > asked));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each(CHANGES.slice(0, 4))('an interval keeps its pace through a change of the clocks (%s, %s)', (zone, day) => {
  const times = firings('*/30 * * * *', zone, Date.parse(day) - HOUR, Date.parse(day) + 10 * HOUR);
  expect(new Set(times.slice(1).map((at, index) => at.getTime() - times[index]!.getTime()))).toEqual(
    new Set([HOUR / 2]),
  );
});

test.each([
  ['@DAILY', 'UTC', '2026-01-02T00:00:00'],
  [' 30\t9  * *\u00a0mon-fri\r\n', 'europe/berlin', '2026-01-01T08:30:00'],
  ['*/10 * * * * *', 'UTC', '2026-01-01T00:00:10'],
  ['5/15 * * * *', 'Asia/Kolkata', '2026-01-01T00:05:00'],
  ['0 0 L * ?', 'UTC', '2026-01-31T00:00:00'],
  ['0 0 29 2 *', 'UTC', '2028-02-29T00:00:00'],
])('%j in %s is read', (typed, timezone, expected) => {
  const timetable = { cron: normalizeCron(typed), timezone };
  checkCronTiming(timetable);
  expect(nextFiring(timetable, new Date('2026-01-01'))).toEqual(new Date(`${expected}Z`));
});

test.each([
  ['* * * *', 'UTC', 'this has 4'],
  ['0 0 0 1 1 * 2030', 'UTC', 'this has 7'],
  ['61 * * * *', 'UTC', 'minute: 61'],
  ['9:30 * * * *', 'UTC', 'cannot hold ":"'],
  ['0 9 * * 1–5', 'UTC', 'cannot hold "–"'],
  ['0 0 30 2 *', 'Europe/Berlin', 'never fires'],
  ['@reboot', 'UTC', 'must be one of @hourly'],
  ['CRON_TZ=Europe/Berlin 0 9 * * *', 'UTC', 'give that in timezone'],
  ['@daily', 'Europe/Berln', 'did you mean "Europe/Berlin"'],
  ['@daily', 'New York', 'did you mean "America/New_York"'],
  ['@daily', 'BST', 'not an IANA area and city'],
  ['@daily', '+08:00', 'not an IANA area and city'],
])('%j in %s is refused', (cron, timezone, words) => {
  expect(() => checkCronTiming({ cron, timezone })).toThrow(words);
});
