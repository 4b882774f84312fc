import { coalesce } from '../../../coalesce.js';
import type { Chord } from '../../desktop.js';
import { type Closable, HotkeyTakenError } from '../../native-ui.js';
import type { XConnection } from '../connection.js';
import { Keymap, keysymOf, MODIFIER_KEYSYMS } from '../keymap.js';
import type { XEvent } from '../protocol.js';
import { ignore } from './drawing.js';

const BAD_ACCESS = 10;
const ASYNC = 1;
const USUAL_MASKS = { shift: 1, ctrl: 4, alt: 8, meta: 64 };
const CAPS_LOCK = 2;
const [NUM_LOCK_KEYSYM, SCROLL_LOCK_KEYSYM] = [0xff7f, 0xff14];
const MODIFIER_BITS = 0xff;

/** A key's code in the high byte, and the modifiers' mask in the low one. */
type Grab = number;

/** Global hotkeys, which reach this program whichever window has the focus. */
export class Hotkeys {
  /** Our own grabs. The server does not report a conflict between two grabs of the same connection. */
  private readonly taken = new Set<Grab>();

  constructor(private readonly x: XConnection) {}

  async hold(chord: Chord, pressed: () => void): Promise<Closable> {
    let held: Grab[] = [];
    let closed = false;
    let releasedAt: unknown;
    const regrab = coalesce(async () => {
      const wanted = closed ? [] : await this.grabsFor(chord);
      await this.take(
        wanted.filter((grab) => !held.includes(grab)),
        chord,
      );
      const dropped = held.filter((grab) => !wanted.includes(grab));
      held = wanted;
      await this.release(dropped);
    });
    const stop = this.x.onEvent(({ name, keycode, buttons, time }: XEvent) => {
      // If the new layout lacks the key, or another program holds it there, the old grab stays.
      if (name === 'MappingNotify') regrab().catch(ignore);
      if (name === 'KeyRelease' && held.some((grab) => grab >> 8 === keycode)) releasedAt = time;
      // A key that is held down repeats as a release and a press at the same instant.
      if (name !== 'KeyPress' || time === releasedAt) return;
      if (held.includes((Number(keycode) << 8) | (Number(buttons) & MODIFIER_BITS))) pressed();
    });
    const close = (): Promise<void> => {
      closed = true;
      stop();
      return regrab().catch(ignore);
    };
    await regrab().catch(async (error: unknown) => {
      await close();
      throw error;
    });
    return { close };
  }

  /** One grab for each combination of the lock keys, which the server counts as modifiers. */
  private async grabsFor({ modifiers, key }: Chord): Promise<Grab[]> {
    const keymap = new Keymap(this.x);
    const [rows] = await Promise.all([this.x.request('GetModifierMapping'), keymap.refresh()]);
    const found = keymap.findInAnyLayout(keysymOf(key));
    if (!found) throw new Error(`The keyboard layout has no key "${key}"`);
    const maskOf = (keysym: number): number => {
      const index = rows.findIndex((row) => row.includes(keymap.find(keysym)?.code ?? -1));
      return index < 0 ? 0 : 1 << index;
    };
    let grab = (found.code << 8) | (found.shifted ? USUAL_MASKS.shift : 0);
    for (const modifier of modifiers) grab |= maskOf(MODIFIER_KEYSYMS[modifier]) || USUAL_MASKS[modifier];
    const locks = [CAPS_LOCK, maskOf(NUM_LOCK_KEYSYM), maskOf(SCROLL_LOCK_KEYSYM)];
    return [...new Set(locks.reduce((grabs, lock) => grabs.flatMap((each) => [each, each | lock]), [grab]))];
  }

  /** Grabs all of the keys, or none of them. */
  private async take(grabs: Grab[], { modifiers, key }: Chord): Promise<void> {
    const refusal = new HotkeyTakenError(`Another program has the key ${[...modifiers, key].join('+')}`);
    if (grabs.some((grab) => this.taken.has(grab))) throw refusal;
    for (const grab of grabs) this.taken.add(grab);
    try {
      await Promise.all(
        grabs.map((grab) => this.x.request('GrabKey', this.x.root, 0, grab & MODIFIER_BITS, grab >> 8, ASYNC, ASYNC)),
      );
    } catch (error) {
      await this.release(grabs);
      throw (error as { error?: number }).error === BAD_ACCESS ? refusal : error;
    }
  }

  private async release(grabs: Grab[]): Promise<void> {
    for (const grab of grabs) this.taken.delete(grab);
    await Promise.all(grabs.map((grab) => this.x.request('UngrabKey', this.x.root, grab >> 8, grab & MODIFIER_BITS)));
  }
}
