import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Bounds } from '#contracts';
import type { NativeWindow } from '../../native/desktop.js';
import type { Screen } from '../../native/native-ui.js';
import { boundingBox, contains } from '../../windows/areas.js';
import { frameAreas } from './geometry.js';

const area = (x: number, y: number, width: number, height: number): Bounds => ({ x, y, width, height });
const screen = (bounds: Bounds, scale = 1, workArea = bounds): Screen => ({ bounds, workArea, scale });

function window(id: string, bounds: Bounds, more: Partial<NativeWindow> = {}): NativeWindow {
  const names = { title: id, process: id, className: id, pid: null };
  return { id, ...names, bounds, visible: true, system: false, active: false, ...more };
}

test('a frame is on just those pixels of its window that are near its edge, on the screen and not covered', () => {
  const SIDE = 24;
  const [place, length] = [fc.integer({ min: -6, max: SIDE }), fc.integer({ min: 0, max: SIDE + 10 })];
  const anyWindow = fc.record({ bounds: fc.tuple(place, place, length, length), visible: fc.boolean() });
  const whole = area(0, 0, SIDE, SIDE);
  const property = fc.property(
    fc.array(anyWindow, { minLength: 1, maxLength: 5 }),
    fc.nat(),
    fc.integer({ min: 1, max: 3 }),
    (drawn, pick, scale) => {
      const windows = drawn.map(({ bounds, visible }, index) => window(`${index}`, area(...bounds), { visible }));
      const framed = windows[pick % windows.length]!;
      const areas = frameAreas(framed.id, windows, [screen(whole, scale)], 2);
      const shows = (x: number, y: number) => contains(whole, { x, y }) && contains(framed.bounds, { x, y });
      const reach = 2 * scale;
      for (let x = -8; x < SIDE + 8; x++) {
        for (let y = -8; y < SIDE + 8; y++) {
          const isOnTop = windows.find(({ visible, bounds }) => visible && contains(bounds, { x, y })) === framed;
          const isInner = shows(x - reach, y - reach) && shows(x + reach, y + reach);
          const layers = areas.filter((part) => contains(part, { x, y })).length;
          if (layers !== Number(isOnTop && shows(x, y) && !isInner)) return false;
        }
      }
      return true;
    },
  );
  fc.assert(property, { seed: 9, numRuns: 400 });
});

test('a frame takes the scale of the screen that shows most of its window', () => {
  const screens = [screen(area(0, 0, 1000, 800)), screen(area(1000, 0, 1000, 800), 1.5)];
  const top = (x: number) => frameAreas('a', [window('a', area(x, 10, 400, 300))], screens, 4)[0];
  expect([top(700), top(900)]).toEqual([area(700, 10, 400, 4), area(900, 10, 400, 6)]);
});

test("a maximised window's frame is not lost under a panel or on the next screen", () => {
  const workArea = area(0, 0, 1000, 760);
  const screens = [screen(area(0, 0, 1000, 800), 1, workArea), screen(area(1000, 0, 1000, 800))];
  const windows = [window('panel', area(0, 760, 1000, 40), { system: true }), window('a', area(-8, -8, 1016, 776))];
  const areas = frameAreas('a', windows, screens, 3);
  expect([areas.length, boundingBox(areas)]).toEqual([4, workArea]);
});

test('a clear sheet over the whole screen hides no frame, and a lock screen hides all', () => {
  const whole = area(0, 0, 1000, 800);
  const under = (translucent: boolean) =>
    frameAreas(
      'a',
      [window('top', whole, { system: true, translucent }), window('a', area(9, 9, 99, 99))],
      [screen(whole)],
      3,
    );
  expect([under(true).length, under(false).length]).toEqual([4, 0]);
});
