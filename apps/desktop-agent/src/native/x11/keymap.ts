import { setTimeout as sleep } from 'node:timers/promises';
import type { Chord } from '../desktop.js';
import type { XConnection } from './connection.js';

/** A program looks a key up only when it handles the event, so a temporary mapping must stay for a while afterwards. */
const CATCH_UP_MS = 250;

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

export interface Key {
  code: number;
  shifted: boolean;
}

/** Finds keys by keysym. A keysym that the layout lacks is mapped to an unused key for a while. */
export class Keymap {
  private rows = new Map<number, number[]>();
  private readonly remapped = new Set<number>();
  private remappedUsedAt = 0;

  constructor(private readonly x: XConnection) {}

  /** Reads the layout again, since the user may have changed it. */
  async refresh(): Promise<void> {
    const { min_keycode: first, max_keycode: last } = this.x.setup;
    const rows = await this.x.request('GetKeyboardMapping', first, last - first + 1);
    this.rows = new Map(rows.map((row, index) => [first + index, row]));
  }

  find(keysym: number): Key | undefined {
    for (const level of [0, 1]) {
      for (const [code, row] of this.rows) if (row[level] === keysym) return { code, shifted: level === 1 };
    }
    return undefined;
  }

  /** Also searches the secondary layouts, for example when Latin letters come second to Cyrillic ones. */
  findInAnyLayout(keysym: number): Key | undefined {
    const later = [...this.rows].find(([, row]) => row.includes(keysym));
    return this.find(keysym) ?? (later && { code: later[0], shifted: later[1].indexOf(keysym) % 2 === 1 });
  }

  async keyFor(keysym: number): Promise<Key> {
    const key = this.find(keysym) ?? (await this.remapUnusedKey(keysym));
    if (this.remapped.has(key.code)) this.remappedUsedAt = performance.now();
    return key;
  }

  /** Removes the temporary mappings. */
  async restore(): Promise<void> {
    if (this.remapped.size === 0) return;
    await sleep(Math.max(0, this.remappedUsedAt + CATCH_UP_MS - performance.now()));
    await Promise.all([...this.remapped].map((code) => this.bind(code, 0)));
    this.remapped.clear();
  }

  private async remapUnusedKey(keysym: number): Promise<Key> {
    if (this.unused() === undefined) await this.restore();
    const code = this.unused();
    if (code === undefined) throw new Error('The keyboard layout lacks a character, and has no unused key to lend it');
    this.remapped.add(code);
    await this.bind(code, keysym);
    return { code, shifted: false };
  }

  /** Skips the lowest key code, which browsers treat as no key at all. */
  private unused(): number | undefined {
    return [...this.rows].find(([code, row]) => code > this.x.setup.min_keycode && !row.some(Boolean))?.[0];
  }

  private async bind(code: number, keysym: number): Promise<void> {
    // Mapped both with and without Shift, because X reads a capital that is alone on a key as the small letter.
    this.rows.set(code, [keysym, keysym]);
    await this.x.request('ChangeKeyboardMapping', code, 2, [keysym, keysym]);
  }
}

/** The keysym of one character, or of a named key. */
export function keysymOf(key: string): number {
  const point = key.codePointAt(0)!;
  return NAMED.get(key) ?? (point <= 0xff ? point : UNICODE + point);
}
