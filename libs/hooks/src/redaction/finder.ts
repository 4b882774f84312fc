import type { Pausable } from '../pace.js';

/** What the JSON around a value calls it. */
export interface Label {
  /** Its member name, the name in its `{name, value}` pair, or the option before it in a list. */
  names: string[];
  /** The name of the object that it is in, such as `api_key` for `{"api_key": {"live": …}}`. */
  group?: string;
}

/** Looks for values that only their name gives away. */
export interface LabelFinder {
  /** A quick look: false only if no key or string of this JSON can be a name that matters. */
  mayMatch(json: string): boolean;
  /** Spans of `value`, as `Finder.find` gives them. */
  find(label: Label, value: string): Pausable<number[]>;
}

/** Looks for one sort of text. */
export interface Finder {
  /** A quick look: false only if nothing matches in `text`, or in any of the strings that were joined to make it. */
  mayMatch(text: string): boolean;
  /** The start and end of each match, in order, in one flat list. None is empty and none overlap. */
  find(text: string): Pausable<number[]>;
  readonly labelled?: LabelFinder;
  /** Its matches are blocks of lines, which JSON may carry as a list. */
  readonly multiline?: boolean;
  /** What a JSON number must also look like to count, since most long numbers are ids. */
  readonly numberForm?: RegExp;
  /** It matches any word, as `.+` does, so a match in a plain member name means nothing. */
  readonly matchesAnyWord?: boolean;
}
