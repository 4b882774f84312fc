import pLimit from 'p-limit';
import type { Chord, Point } from '../desktop.js';
import type { XConnection } from './connection.js';
import { Keymap, keysymOf, MODIFIER_KEYSYMS } from './keymap.js';
import type { Done } from './protocol.js';

const [KEY_DOWN, KEY_UP, BUTTON_DOWN, BUTTON_UP, MOTION] = [2, 3, 4, 5, 6];
const BUTTONS = { left: 1, middle: 2, right: 3 };
const CORE_KEYBOARD = 0x100;
const CAPS_LOCK = 2;
const REMAP_FOR_MS = 2000;

interface XTest {
  FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void;
}

interface Locks {
  lockedMods: number;
  lockedGroup: number;
}

interface Xkb {
  GetState(device: number, done: Done<Locks>): void;
  LatchLockState(device: number, ...changes: number[]): void;
}

/** The pointer and the keyboard, through XTEST. One action ends before the next starts. */
export class Input {
  private readonly keymap: Keymap;
  private readonly queue = pLimit(1);
  private restoreTimer?: NodeJS.Timeout;

  constructor(private readonly x: XConnection) {
    this.keymap = new Keymap(x);
  }

  click(at: Point, button: keyof typeof BUTTONS, count: number): Promise<void> {
    return this.act(async (test) => {
      // XTEST presses physical buttons, which a left-handed user has swapped.
      const physical = (await this.x.request('GetPointerMapping')).indexOf(BUTTONS[button]) + 1 || BUTTONS[button];
      test.FakeInput(MOTION, 0, 0, this.x.root, at.x, at.y);
      for (let done = 0; done < count; done++) {
        for (const type of [BUTTON_DOWN, BUTTON_UP]) test.FakeInput(type, physical, 0, 0, 0, 0);
      }
    });
  }

  type(text: string, signal: AbortSignal): Promise<void> {
    return this.withKeyboard(async (test) => {
      for (const character of text.replace(/\r\n?/g, '\n')) {
        signal.throwIfAborted();
        await this.sendChord(test, { modifiers: [], key: character });
      }
    });
  }

  press(chord: Chord): Promise<void> {
    return this.withKeyboard((test) => this.sendChord(test, chord));
  }

  async restoreKeymap(): Promise<void> {
    clearTimeout(this.restoreTimer);
    // This fails only when the display is gone, and then there is no layout to restore.
    await this.act(() => this.keymap.restore()).catch(() => undefined);
  }

  private async sendChord(test: XTest, { modifiers, key }: Chord): Promise<void> {
    const { code, shifted } = await this.keymap.keyFor(keysymOf(key));
    const held = [...new Set(shifted ? [...modifiers, 'shift' as const] : modifiers)].map((modifier) => {
      const found = this.keymap.find(MODIFIER_KEYSYMS[modifier]);
      if (!found) throw new Error(`The keyboard layout has no ${modifier} key`);
      return found.code;
    });
    for (const each of [...held, code]) test.FakeInput(KEY_DOWN, each, 0, 0, 0, 0);
    for (const each of [code, ...held.reverse()]) test.FakeInput(KEY_UP, each, 0, 0, 0, 0);
    await this.x.sync();
  }

  /** Caps Lock and a second layout would change what the keys mean, so both are off meanwhile. */
  private withKeyboard(work: (test: XTest) => Promise<void>): Promise<void> {
    return this.act(async (test) => {
      await this.keymap.refresh();
      const xkb = await this.x.extension<Xkb>('xkb');
      const before = xkb && (await this.x.ask<Locks>((done) => xkb.GetState(CORE_KEYBOARD, done)));
      const lock = ({ lockedMods, lockedGroup }: Locks): void =>
        xkb?.LatchLockState(CORE_KEYBOARD, CAPS_LOCK, lockedMods & CAPS_LOCK, 1, lockedGroup, 0, 0, 0, 0);
      lock({ lockedMods: 0, lockedGroup: 0 });
      try {
        await work(test);
      } finally {
        if (before) lock(before);
        clearTimeout(this.restoreTimer);
        this.restoreTimer = setTimeout(() => void this.restoreKeymap(), REMAP_FOR_MS).unref();
      }
    });
  }

  private act(work: (test: XTest) => Promise<void>): Promise<void> {
    return this.queue(async () => {
      const test = await this.x.extension<XTest>('xtest');
      if (!test) throw new Error('The X server lacks the XTEST extension, so it takes no clicks or keys from programs');
      await work(test);
      await this.x.sync();
    });
  }
}
