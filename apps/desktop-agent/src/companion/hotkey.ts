import { errorMessage } from '#contracts';
import { CommandError } from '#contracts/command';
import type { Chord } from '../native/desktop.js';
import { parseChord } from '../tools/desktop/chord.js';

export interface Hotkey {
  chord: Chord;
  /** Such as `Alt+N`. */
  name: string;
}

/** Returns undefined for `none`. */
export function parseHotkey(typed: string): Hotkey | undefined {
  if (typed.trim().toLowerCase() === 'none') return undefined;
  let chord: Chord;
  try {
    chord = parseChord(typed);
  } catch (error) {
    throw new CommandError(`--hotkey: ${errorMessage(error)}`);
  }
  const name = [...chord.modifiers, chord.key]
    .map((word) => word.replace(/^./, (first) => first.toUpperCase()))
    .join('+');
  if (chord.modifiers.every((modifier) => modifier === 'shift') && !/^f\d+$/.test(chord.key)) {
    throw new CommandError(`--hotkey: no program could use ${name} any more; add Ctrl, Alt or Meta`);
  }
  return { chord, name };
}
