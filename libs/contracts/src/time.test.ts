import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTime } from './time.js';

test.each([
  ['2024-02-29t10:20:30z', '2024-02-29T10:20:30.000Z'],
  ['2024-02-29 10:20', '2024-02-29T10:20:00.000Z'],
  ['2024-02-29', '2024-02-29T00:00:00.000Z'],
  ['2024-03-01T00:00:00+0800', '2024-02-29T16:00:00.000Z'],
  ['2024-03-01 00:00:00.5-03:30', '2024-03-01T03:30:00.500Z'],
  ['2024-03-01 00:00:00.123999999+00', '2024-03-01T00:00:00.123Z'],
  ['2016-12-31T23:59:60Z', '2016-12-31T23:59:59.999Z'],
  ['0050-01-01', '0050-01-01T00:00:00.000Z'],
])('reads %s', (text, expected) => {
  expect(parseTime(text)?.toISOString()).toBe(expected);
});

test.each([
  '',
  '01/02/2024',
  '1700000000',
  '2023-02-29',
  '2024-13-01',
  '2024-01-01T24:00',
  '2024-01-01T10:00:60Z',
  '2024-01-01T10:00+25:00',
  '0000-01-01',
  '9999-12-31T23:00-02:00',
])('refuses %j', (text) => {
  expect(parseTime(text)).toBeUndefined();
});

test('reads back any time that it could be given', () => {
  const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => parseTime(date.toISOString())?.getTime() === date.getTime()),
    { seed: 7 },
  );
});
