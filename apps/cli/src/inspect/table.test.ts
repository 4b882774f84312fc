import { expect, test } from 'vitest';
import { formatTable } from './table.js';

test('columns line up in a terminal, whatever the script of a name', () => {
  const table = formatTable([
    ['NAME', 'PENDING'],
    ['订单通知', 1],
    ['👩‍👩‍👧 on', 2],
    ['cafe\u0301', null],
  ]);
  expect(table.split('\n')).toEqual(['NAME      PENDING', '订单通知  1', '👩‍👩‍👧 on     2', 'cafe\u0301      -']);
});
