import type { Pausable } from '../pace.js';

/** Looks for one sort of text. */
export interface Finder {
  /** A quick look: false only if nothing matches in `text`, or in any of the strings that were joined to make it. */
  mayMatch(text: string): boolean;
  /** The start and end of each match, in order, in one flat list. None is empty and none overlap. */
  find(text: string): Pausable<number[]>;
}
