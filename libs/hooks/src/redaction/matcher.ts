import { type Pausable, WorkMeter } from '../pace.js';
import { type Edit, firstOverlapping, type Range } from './edits.js';

/** The names that the surrounding JSON gives to a value. */
export interface Label {
  /** Its member name, the name in its `{name, value}` pair, or the option before it in a list. */
  names: string[];
  /** The name of the object that it is in, such as `api_key` for `{"api_key": {"live": …}}`. */
  group?: string;
}

/** Finds values that can be recognised only by their name, such as `{"token": …}`. */
export interface LabelFinder {
  /** A cheap check: false only if no key or string of this JSON can be a relevant name. */
  mayMatch(json: string): boolean;
  /** Spans of `value`, as `Finder.find` gives them. */
  find(label: Label, value: string): Pausable<number[]>;
}

/** Whether an unfinished text can be cut at this character: see cuts.ts. It is never asked of an ASCII letter or digit. */
export type CutTest = (at: number) => boolean;

/** Allows the characters that are in none of these spans, as `Finder.find` gives them. */
export function outsideSpans(spans: number[]): CutTest {
  const ranges: Range[] = [];
  for (let index = 0; index < spans.length; index += 2)
    ranges.push({ start: spans[index] as number, end: spans[index + 1] as number });
  return (at) => !firstOverlapping(ranges, { start: at, end: at + 1 });
}

/** Finds the matches of one pattern or preset. */
export interface Finder {
  /** A cheap check: false only if nothing matches in `text`, or in any of the strings that were joined to make it. */
  mayMatch(text: string): boolean;
  /** The start and end of each match, in order, in one flat list. None is empty and none overlap. */
  find(text: string): Pausable<number[]>;
  /**
   * For a text that may go on. Allows a character only if, whatever follows, no match includes it, the matches before it
   * stay as they are, and a search that starts at it finds the same matches after it.
   */
  findCuts(text: string, meter: WorkMeter): Pausable<CutTest>;
  /**
   * For ASCII letters and spaces that follow a cut, in a text that may go on. True only if no match includes one of them, whatever
   * follows. Unset: a word is held until it ends.
   */
  skipsWords?(text: string): boolean;
  readonly labelled?: LabelFinder;
  /** It may take a message's text for a value, because of the name that the event gives it, as `content: .+` does. */
  readonly labelsMessageText?: boolean;
  /** Its matches are blocks of lines, which JSON may carry as a list. */
  readonly multiline?: boolean;
  /** What a JSON number must also look like to count, since most long numbers are ids. */
  readonly numberForm?: RegExp;
  /** It matches any word, as `.+` does, so a match in a plain member name means nothing. */
  readonly matchesAnyWord?: boolean;
}

/** Turns one pattern's matches in a text into edits. It decodes no layers. */
export class Matcher {
  /**
   * Matches inside `earlierReplacements`, such as "[redacted]", are ignored, so that redacting twice changes nothing.
   */
  constructor(
    readonly finder: Finder,
    readonly replacement: string,
    private readonly earlierReplacements: readonly string[],
    /** False if the cheap check found no relevant name. */
    readonly readsLabels: boolean,
    readonly meter = new WorkMeter(),
  ) {}

  *find(text: string): Pausable<Edit[]> {
    if (this.meter.due(text.length)) yield;
    return this.finder.mayMatch(text) ? yield* this.#editsAt(yield* this.finder.find(text), text) : [];
  }

  *findCuts(text: string): Pausable<CutTest> {
    if (this.meter.due(text.length)) yield;
    const allows = yield* this.finder.findCuts(text, this.meter);
    return (at) => at < text.length && allows(at) && !this.earlierReplacements.some((mark) => maySplit(mark, text, at));
  }

  *findLabelled(label: Label, value: string): Pausable<Edit[]> {
    const { labelled } = this.finder;
    return labelled ? yield* this.#editsAt(yield* labelled.find(label, value), value) : [];
  }

  *#editsAt(spans: number[], text: string): Pausable<Edit[]> {
    const edits: Edit[] = [];
    for (let index = 0; index < spans.length; index += 2) {
      if (this.meter.due()) yield;
      const [start, end] = [spans[index] as number, spans[index + 1] as number];
      const isInside = (mark: string): boolean =>
        mark.length > end - start && text.slice(Math.max(0, end - mark.length), start + mark.length).includes(mark);
      if (!this.earlierReplacements.some(isInside)) edits.push({ start, end, text: this.replacement });
    }
    return edits;
  }
}

/** Whether the character at `at` is, or may yet be, in the middle of `mark`. */
function maySplit(mark: string, text: string, at: number): boolean {
  const character = text.charAt(at);
  for (let index = mark.indexOf(character, 1); index > 0; index = mark.indexOf(character, index + 1)) {
    if (index > at || index === mark.length - 1) break;
    if (mark.startsWith(text.slice(at - index, at - index + mark.length))) return true;
  }
  return false;
}
