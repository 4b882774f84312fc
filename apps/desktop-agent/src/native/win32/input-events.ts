import type { Chord } from '../desktop.js';

export type InputEvent = { mouse: number } | { key: number; scan: number; flags: number };

/** Lookups in a keyboard layout. */
export interface Layout {
  /**
   * The result of VkKeyScanEx: the virtual key in the low byte, then a bit each for Shift, Ctrl and Alt, or -1 if no
   * key produces the character.
   */
  keyFor(codeUnit: number): number;
  scanCodeOf(key: number): number;
}

const INPUT_KEYBOARD = 1;
const KEYEVENTF_EXTENDEDKEY = 0x1;
const KEYEVENTF_KEYUP = 0x2;
const KEYEVENTF_UNICODE = 0x4;
const VK_F1 = 0x70;

/** A button's release flag is twice its press flag. */
const BUTTON_DOWN = { left: 0x2, right: 0x8, middle: 0x20 };
const MODIFIER_KEYS = { shift: 0x10, ctrl: 0x11, alt: 0x12, meta: 0x5b };
/** Without the extended flag these are the number pad's, which Shift and Num Lock turn into digits. */
const NAVIGATION_KEYS = {
  pageup: 0x21,
  pagedown: 0x22,
  end: 0x23,
  home: 0x24,
  left: 0x25,
  up: 0x26,
  right: 0x27,
  down: 0x28,
  insert: 0x2d,
  delete: 0x2e,
};
const EXTENDED_KEYS = new Set([...Object.values(NAVIGATION_KEYS), MODIFIER_KEYS.meta]);
const KEYS = new Map<string, number>([
  ...Object.entries({ backspace: 0x08, tab: 0x09, enter: 0x0d, escape: 0x1b, space: 0x20, ...NAVIGATION_KEYS }),
  ...Array.from({ length: 12 }, (_, index) => [`f${index + 1}`, VK_F1 + index] as const),
]);

export type Button = keyof typeof BUTTON_DOWN;

export function clickEvents(button: Button, count: number): InputEvent[] {
  const down = BUTTON_DOWN[button];
  return Array.from({ length: count }, () => [{ mouse: down }, { mouse: down * 2 }]).flat();
}

/** One list for each character, so that typing never stops between the halves of a surrogate pair. */
export function typingEvents(text: string, layout: Layout): InputEvent[][] {
  return Array.from(text.toWellFormed().replace(/\r\n?/g, '\n'), (character) => {
    // Programs expect the Enter and Tab keys, and ignore these when they arrive as characters.
    if (character === '\n') return chordEvents({ modifiers: [], key: 'enter' }, layout);
    if (character === '\t') return chordEvents({ modifiers: [], key: 'tab' }, layout);
    return character.split('').flatMap((unit) => [
      { key: 0, scan: unit.charCodeAt(0), flags: KEYEVENTF_UNICODE },
      { key: 0, scan: unit.charCodeAt(0), flags: KEYEVENTF_UNICODE | KEYEVENTF_KEYUP },
    ]);
  });
}

export function chordEvents(chord: Chord, layout: Layout): InputEvent[] {
  if (chord.modifiers.length === 0 && virtualKey(chord.key, layout) === -1)
    return typingEvents(chord.key, layout).flat();
  const { modifiers, key } = keysOf(chord, layout);
  const downs = [...modifiers.map((modifier) => MODIFIER_KEYS[modifier]), key].map((code) => ({
    key: code,
    scan: layout.scanCodeOf(code),
    flags: EXTENDED_KEYS.has(code) ? KEYEVENTF_EXTENDEDKEY : 0,
  }));
  return [...downs, ...downs.toReversed().map((down) => ({ ...down, flags: down.flags | KEYEVENTF_KEYUP }))];
}

/** The virtual key, and the modifiers with those that the layout needs for it. */
export function keysOf({ modifiers, key }: Chord, layout: Layout): { modifiers: Chord['modifiers']; key: number } {
  const found = virtualKey(key, layout);
  if (found === -1) throw new Error(`The keyboard's layout has no key for "${key}"`);
  const needed = (['shift', 'ctrl', 'alt'] as const).filter((_, bit) => found & (0x100 << bit));
  return { modifiers: [...new Set([...modifiers, ...needed])], key: found & 0xff };
}

function virtualKey(key: string, layout: Layout): number {
  // Shortcuts use these virtual keys on every layout, even one with no Latin letters or with digits on Shift.
  if (/^[a-z\d]$/.test(key)) return key.toUpperCase().charCodeAt(0);
  return KEYS.get(key) ?? (key.length === 1 ? layout.keyFor(key.charCodeAt(0)) : -1);
}

/** An array of INPUT: a type, then a union that is aligned for the pointer in it. */
export function packEvents(events: InputEvent[], pointerBytes: number): Buffer {
  const size = pointerBytes === 8 ? 40 : 28;
  const packed = Buffer.alloc(events.length * size);
  events.forEach((event, index) => {
    const union = index * size + pointerBytes;
    if ('mouse' in event) {
      packed.writeUInt32LE(event.mouse, union + 12);
      return;
    }
    packed.writeUInt32LE(INPUT_KEYBOARD, index * size);
    packed.writeUInt16LE(event.key, union);
    packed.writeUInt16LE(event.scan, union + 2);
    packed.writeUInt32LE(event.flags, union + 4);
  });
  return packed;
}
