import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains } from './areas.js';
import { deniedAreas } from './denied-areas.js';

test('a point is hidden just when a denied window, or its pop-up, can be seen there', () => {
  const [place, side] = [fc.integer({ min: -3, max: 5 }), fc.integer({ min: 1, max: 9 })];
  const window = fc.record({
    title: fc.constantFrom('denied', 'allowed'),
    pid: fc.nat(3),
    bounds: fc.record({ x: place, y: place, width: side, height: side }),
    visible: fc.boolean(),
    system: fc.boolean(),
    translucent: fc.boolean(),
  });
  const property = fc.property(fc.array(window), fc.record({ x: place, y: place }), (stack, point) => {
    const windows = stack.map((each) => ({ ...each, id: '', process: '', className: '', active: false }));
    const shown = windows.filter((each) => each.visible);
    const secret = ({ title, system, pid }: (typeof stack)[number]) =>
      title === 'denied' || (system && shown.some((owner) => owner.title === 'denied' && owner.pid === pid));
    const top = shown.find(
      (each) => contains(each.bounds, point) && (secret(each) || !(each.system || each.translucent)),
    );
    const areas = deniedAreas(windows, { denies: ({ title }) => title === 'denied' });
    expect(areas.some((area) => contains(area, point))).toBe(top !== undefined && secret(top));
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});
