import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlap } from '../../windows/areas.js';
import { parseBounds, placeWindow } from './placement.js';

const anywhere = fc.integer({ min: -6000, max: 6000 });
const bounds = (min: number) => {
  const side = fc.integer({ min, max: 4000 });
  return fc.record({ x: anywhere, y: anywhere, width: side, height: side }, { noNullPrototype: true });
};
const screenOf = (workArea: ReturnType<typeof placeWindow> & {}, scale = 1) => ({ bounds: workArea, workArea, scale });
const screen = fc.tuple(bounds(200), fc.constantFrom(1, 1.25, 2)).map(([area, scale]) => screenOf(area, scale));

test('the window ends up wholly on one screen, wherever it was', () => {
  const last = fc.option(bounds(-10), { nil: undefined });
  const isOnScreen = fc.property(last, fc.array(screen, { minLength: 1, maxLength: 4 }), (was, screens) => {
    const placed = placeWindow(was, screens)!;
    expect(screens.map(({ workArea }) => overlap(placed, workArea))).toContainEqual(placed);
  });
  fc.assert(isOnScreen, { seed: 9 });
});

test('a window that is on its screen stays where it is', () => {
  const stays = fc.property(bounds(1), screen, (was, only) => {
    const placed = placeWindow(was, [only]);
    expect(placeWindow(placed, [only])).toEqual(placed);
  });
  fc.assert(stays, { seed: 9 });
});

test('it keeps its size when its monitor is gone, and is first made for the scale', () => {
  const [main, side] = [0, 1920].map((x) => screenOf({ x, y: 0, width: 1920, height: 1080 }));
  const was = { x: 2500, y: 100, width: 500, height: 600 };
  expect(placeWindow(was, [main!, side!])).toEqual(was);
  expect(placeWindow(was, [main!])).toEqual({ ...was, x: 1396, y: 456 });
  expect(placeWindow(undefined, [{ ...main!, scale: 1.5 }])).toMatchObject({ width: 600, height: 1050 });
});

test.each(['', 'null', '{"x":1}', '{"x":1,"y":2,"width":"3","height":4}'])('%j is no remembered place', (text) => {
  expect(parseBounds(text)).toBeUndefined();
});
