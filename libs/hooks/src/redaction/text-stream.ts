// Redacts a text while it is being written, with the same result as if it had come whole.
//
// Each pattern is one step of a pipeline, since it must see what the patterns before it made of the text. A step holds
// the text since its last cut (cuts.ts). When it finds a new cut, it runs the ordinary search on what it holds, and
// passes on the part before the cut.
import type { Limits } from '#contracts';
import { HookFailure } from '../outcome.js';
import { type Pacer, type Pausable, WorkMeter } from '../pace.js';
import { findLastCut } from './cuts.js';
import { applyEdits, addedLength, type Edit } from './edits.js';
import { LayeredText } from './layered-text.js';
import type { Matcher } from './matcher.js';
import { WITHHELD } from './record.js';
import { type Redactor, tooMuchAddedError } from './redactor.js';
import { findEdits } from './search.js';

/** A text that is redacted as it arrives. All that `push` and `end` return, joined, is the whole text redacted. */
export interface TextStream {
  /** False if the text passes as it is, so that `push` returns its chunk. */
  readonly changes: boolean;
  /** Returns what can be released now, which may be nothing. */
  push(chunk: string): string;
  /** Returns the rest. If the text could not be searched, `[withheld]` stands for all that was not yet released. */
  end(): string | Promise<string>;
}

export const UNCHANGED_STREAM: TextStream = { changes: false, push: (chunk) => chunk, end: () => '' };

/** Text that is put off waits for the next chunk, so an ordinary burst of chunks is let through without asking. */
const YIELDS_BETWEEN_CHECKS = 4;

export class RedactingStream implements TextStream {
  readonly changes = true;
  readonly #steps: PatternStep[];
  #input = '';
  #output = '';
  /** Work that used up its share of the event loop. It goes on with a later chunk, or at the end. */
  #paused?: Pausable<void>;
  #yields = 0;
  #hasFailed = false;

  constructor(
    redactors: readonly Redactor[],
    private readonly limits: Limits,
    private readonly pacer: Pacer,
  ) {
    const meter = new WorkMeter();
    this.#steps = redactors.flatMap((redactor) => {
      const growth = { added: 0, max: limits.eventBytes };
      return redactor.matchers(meter).map((matcher) => new PatternStep(matcher, growth));
    });
  }

  push(chunk: string): string {
    if (this.#hasFailed) return '';
    this.#input += chunk;
    if (this.#paused && this.pacer.due) return '';
    const work = this.#paused ?? this.#passInput();
    this.#paused = undefined;
    try {
      while (!this.#paused && !work.next().done) {
        if (++this.#yields % YIELDS_BETWEEN_CHECKS === 0 && this.pacer.due) this.#paused = work;
      }
    } catch (error) {
      this.#fail(error);
    }
    return this.#takeOutput();
  }

  end(): string | Promise<string> {
    if (this.#hasFailed) return WITHHELD;
    try {
      const rest = this.pacer.run(this.#finish(), this.limits.chainMs);
      return rest instanceof Promise ? rest.catch((error: unknown) => this.#fail(error)) : rest;
    } catch (error) {
      return this.#fail(error);
    }
  }

  *#passInput(): Pausable<void> {
    while (this.#input !== '') {
      let text = this.#input;
      this.#input = '';
      for (const step of this.#steps) if (text !== '') text = yield* step.push(text);
      this.#output += text;
    }
  }

  *#finish(): Pausable<string> {
    if (this.#paused) yield* this.#paused;
    let text = this.#input;
    for (const step of this.#steps) text = yield* step.end(text);
    return this.#takeOutput() + text;
  }

  #takeOutput(): string {
    const output = this.#output;
    this.#output = '';
    return output;
  }

  #fail(error: unknown): string {
    this.#hasFailed = true;
    if (error instanceof HookFailure) return WITHHELD;
    throw error;
  }
}

/** A longer tail is searched again only once it has grown by a share of its length, which keeps the time linear. */
const SHORT_TAIL = 64;
const GROWTH_BETWEEN_SEARCHES = 1 / 8;
const WORDS = /^[A-Za-z ]+$/;

class PatternStep {
  /** The text from the last cut on. */
  #held = '';
  /** How much of it has been released, and is held only as context: the cut, and any words that cannot match. */
  #released = 0;
  #escapedLayers = 0;
  #searchAtLength = 0;

  constructor(
    private readonly matcher: Matcher,
    /** How many characters the replacements have added. The patterns of a rule share it. */
    private readonly growth: { added: number; max: number },
  ) {}

  *push(chunk: string): Pausable<string> {
    this.#held += chunk;
    if (this.#held.length < this.#searchAtLength) return '';
    // Most chunks are plain words, for which looking for a cut costs several times as much.
    const words = this.#releaseWords();
    if (words) return words;
    const source = this.#source();
    const cut = yield* findLastCut(source, this.#released, this.matcher);
    let settled = '';
    if (cut) {
      const edits = (yield* findEdits(source, this.matcher)).filter(({ start }) => start < cut.at);
      settled = this.#apply(source.text.slice(0, cut.at + 1), edits);
      this.#held = source.text.slice(cut.at);
      this.#released = 1;
      this.#escapedLayers = cut.escapedLayers;
    }
    const { length } = this.#held;
    this.#searchAtLength = length > SHORT_TAIL ? length * (1 + GROWTH_BETWEEN_SEARCHES) : 0;
    return settled + this.#releaseWords();
  }

  /** A model's token is often a word with its space in front, so waiting for the next cut would delay every one. */
  #releaseWords(): string {
    const [held, released] = [this.#held, this.#released];
    const areWords = held.length <= SHORT_TAIL && WORDS.test(held.slice(released));
    if (!areWords || !this.matcher.finder.skipsWords?.(held)) return '';
    this.#released = held.length;
    return held.slice(released);
  }

  *end(chunk: string): Pausable<string> {
    this.#held += chunk;
    return this.#apply(this.#held, yield* findEdits(this.#source(), this.matcher));
  }

  #source(): LayeredText {
    return new LayeredText(this.#held, undefined, 0, this.#escapedLayers);
  }

  #apply(text: string, edits: Edit[]): string {
    const { growth } = this;
    if ((growth.added += addedLength(edits)) > growth.max) throw tooMuchAddedError(growth.max);
    return applyEdits(text, edits).slice(this.#released);
  }
}
