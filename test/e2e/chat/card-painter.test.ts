import { expect, test } from 'vitest';
import type * as Chat from '#chat';

// A thread can run only built code.
const { CardPainter }: typeof Chat = await import(
  new URL('../../../dist/libs/chat/src/card/painter.js', import.meta.url).href
);
const REQUEST = { markdown: '你好', theme: 'light', width: 360, fontSize: 18, maxHeight: 500, maxBytes: 1e6 } as const;

test('the thread starts with the first card, ends when idle, and starts again', async () => {
  const painter = new CardPainter(10);
  expect(painter.hasThread).toBe(false);
  const card = await painter.draw('a', REQUEST, 30_000);
  expect([card, painter.hasThread]).toEqual([{ image: expect.any(String) }, true]);
  await expect.poll(() => painter.hasThread).toBe(false);
  expect(await painter.draw('a', REQUEST, 30_000)).toEqual(card);
});

test("a tenant's flood is cut short, and does not hold back another's card", async () => {
  const painter = new CardPainter(10);
  const order: string[] = [];
  const draw = async (tenant: string) =>
    order.push('image' in (await painter.draw(tenant, REQUEST, 30_000)) ? tenant : '-');
  await Promise.all([...Array.from({ length: 20 }, () => draw('a')), draw('b')]);
  expect(order.join('')).toBe(`---ab${'a'.repeat(16)}`);
});
