import { setTimeout as sleep } from 'node:timers/promises';
import type { XConnection } from './connection.js';

/** A program looks a key up when it gets to the event, so a key must keep its meaning for a while after. */
const CATCH_UP_MS = 250;

export interface Key {
  code: number;
  shifted: boolean;
}

/** Finds keys by their symbols, and lends the layout's unused keys to symbols that it lacks. */
export class Keymap {
  private rows = new Map<number, number[]>();
  private readonly lent = new Set<number>();
  private lentUsedAt = 0;

  constructor(private readonly x: XConnection) {}

  /** The user may have changed the layout. */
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

  /** Also in the layouts after the first, as where Latin letters come second to Cyrillic ones. */
  findInAnyLayout(keysym: number): Key | undefined {
    const later = [...this.rows].find(([, row]) => row.includes(keysym));
    return this.find(keysym) ?? (later && { code: later[0], shifted: later[1].indexOf(keysym) % 2 === 1 });
  }

  async keyFor(keysym: number): Promise<Key> {
    const key = this.find(keysym) ?? (await this.lend(keysym));
    if (this.lent.has(key.code)) this.lentUsedAt = performance.now();
    return key;
  }

  /** Leaves the layout as it was found. */
  async takeBack(): Promise<void> {
    if (this.lent.size === 0) return;
    await sleep(Math.max(0, this.lentUsedAt + CATCH_UP_MS - performance.now()));
    await Promise.all([...this.lent].map((code) => this.bind(code, 0)));
    this.lent.clear();
  }

  private async lend(keysym: number): Promise<Key> {
    if (this.unused() === undefined) await this.takeBack();
    const code = this.unused();
    if (code === undefined) throw new Error('The keyboard layout lacks a character, and has no unused key to lend it');
    this.lent.add(code);
    await this.bind(code, keysym);
    return { code, shifted: false };
  }

  /** Not the lowest code, which browsers take for no key at all. */
  private unused(): number | undefined {
    return [...this.rows].find(([code, row]) => code > this.x.setup.min_keycode && !row.some(Boolean))?.[0];
  }

  private async bind(code: number, keysym: number): Promise<void> {
    // On both levels: a capital that stands alone is read as its small letter.
    this.rows.set(code, [keysym, keysym]);
    await this.x.request('ChangeKeyboardMapping', code, 2, [keysym, keysym]);
  }
}
