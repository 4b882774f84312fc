import type { Chord } from '../desktop.js';

const UNICODE = 0x100_0000;
const F1 = 0xffbe;

export const MODIFIER_KEYSYMS: Record<Chord['modifiers'][number], number> = {
  shift: 0xffe1,
  ctrl: 0xffe3,
  alt: 0xffe9,
  meta: 0xffeb,
};

const NAMED = new Map<string, number>([
  ...Object.entries({
    '\n': 0xff0d,
    '\t': 0xff09,
    enter: 0xff0d,
    tab: 0xff09,
    escape: 0xff1b,
    space: 0x20,
    backspace: 0xff08,
    delete: 0xffff,
    insert: 0xff63,
    home: 0xff50,
    end: 0xff57,
    pageup: 0xff55,
    pagedown: 0xff56,
    left: 0xff51,
    up: 0xff52,
    right: 0xff53,
    down: 0xff54,
  }),
  ...Array.from({ length: 12 }, (_, index) => [`f${index + 1}`, F1 + index] as const),
]);

/** The keysym of one character, or of a named key. */
export function keysymOf(key: string): number {
  const point = key.codePointAt(0)!;
  return NAMED.get(key) ?? (point <= 0xff ? point : UNICODE + point);
}
