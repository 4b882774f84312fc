// Applies one rule's patterns to a set of texts.
//
// Most events contain nothing to redact, so a cheap check comes first: texts.ts joins all the texts into one string,
// and each pattern's `mayMatch` runs on that. Only if one may match does search.ts look through each text and the
// layers encoded in it (layered-text.ts). The search yields edits to the original text, so whatever did not match keeps
// its exact bytes. All of it is pausable work (pace.ts), because an event may be a megabyte.

import type { Limits } from '#contracts';
import { HookFailure } from '../outcome.js';
import { Pacer, type Pausable, type WorkMeter } from '../pace.js';
import { addedLength, applyEdits } from './edits.js';
import type { LayeredText } from './layered-text.js';
import { type Finder, Matcher } from './matcher.js';
import { findEdits } from './search.js';
import { TextSet } from './texts.js';

export interface Redaction {
  finder: Finder;
  replacement: string;
}

/** Above this many characters, even the cheap checks are slow enough to need pausing. */
export const QUICK_LENGTH = 200_000;

/** Applies patterns one after another. */
export class Redactor {
  /** For each pattern, the replacements that it could find in a text that this redactor has already processed. */
  readonly #earlierReplacements: string[][];

  constructor(private readonly redactions: readonly Redaction[]) {
    this.#earlierReplacements = redactions.map((_, index) => [
      ...new Set(redactions.slice(index).map((each) => each.replacement)),
    ]);
  }

  /** Whether it treats a message's text as it would treat that text alone. */
  get canStream(): boolean {
    return !this.redactions.some(({ finder }) => finder.labelsMessageText);
  }

  /** One for each pattern, in order. */
  matchers(meter: WorkMeter): Matcher[] {
    return this.redactions.map(
      ({ finder, replacement }, position) =>
        new Matcher(finder, replacement, this.#earlierReplacements[position] as string[], !!finder.labelled, meter),
    );
  }

  /** True if the cheap checks show that nothing matches. */
  cannotMatch(texts: TextSet): boolean {
    if (texts.length * this.redactions.length > QUICK_LENGTH) return false;
    const { joined } = texts;
    if (joined === undefined || joined.length * this.redactions.length > QUICK_LENGTH) return false;
    if (joined === '') return true;
    for (const { finder } of this.redactions) {
      if (finder.mayMatch(joined) || finder.labelled?.mayMatch(texts.names)) return false;
    }
    return true;
  }

  /** Returns `texts` itself if nothing matched. Throws a HookFailure on timeout, or if the texts grow too much. */
  redact(texts: TextSet, timeoutMs: number, limits: Limits, pacer = new Pacer()): TextSet | Promise<TextSet> {
    return this.cannotMatch(texts) ? texts : pacer.run(this.#apply(texts, limits), timeoutMs);
  }

  *#apply(original: TextSet, { eventBytes }: Limits): Pausable<TextSet> {
    let texts = original;
    let room = eventBytes;
    for (const [position, { finder, replacement }] of this.redactions.entries()) {
      const joined = yield* texts.join();
      if (joined.length > QUICK_LENGTH / 50) yield;
      const readsLabels = finder.labelled?.mayMatch(texts.names) ?? false;
      if (!readsLabels && !finder.mayMatch(joined)) continue;
      const matcher = new Matcher(finder, replacement, this.#earlierReplacements[position] as string[], readsLabels);
      let changed: LayeredText[] | undefined;
      for (const [index, source] of texts.sources.entries()) {
        const edits = yield* findEdits(source, matcher);
        room -= addedLength(edits);
        if (room < 0) throw tooMuchAddedError(eventBytes);
        const after = applyEdits(source.text, edits);
        if (after !== source.text) (changed ??= [...texts.sources])[index] = source.edited(after);
      }
      if (changed) texts = new TextSet(changed);
    }
    return texts;
  }
}

export function tooMuchAddedError(max: number): HookFailure {
  return new HookFailure(`its replacements add more than ${max} characters; shorten them`);
}
