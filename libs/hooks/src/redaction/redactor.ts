import type { Limits } from '#contracts';
import { HookFailure } from '../outcome.js';
import { complete, type Pausable } from '../pace.js';
import { applyEdits, growthOf } from './edits.js';
import type { Finder } from './finder.js';
import { Matcher } from './matcher.js';
import { Reading } from './reading.js';
import { search } from './search.js';
import { Texts } from './texts.js';

export interface Redaction {
  finder: Finder;
  replacement: string;
}

/** Past this many characters, even the quick looks take long enough to be paced. */
const QUICK_LENGTH = 200_000;

/** Applies patterns one after another. */
export class Redactor {
  /** For each pattern, the replacements that it would meet in a text that this has redacted before. */
  readonly #marks: string[][];

  constructor(private readonly redactions: readonly Redaction[]) {
    this.#marks = redactions.map((_, index) => [...new Set(redactions.slice(index).map((each) => each.replacement))]);
  }

  /** True if a quick look shows that nothing matches. */
  rulesOut(texts: Texts): boolean {
    const { joined } = texts;
    if (joined === undefined || joined.length * this.redactions.length > QUICK_LENGTH) return false;
    for (const { finder } of this.redactions) {
      if (finder.mayMatch(joined) || finder.labelled?.mayMatch(texts.names)) return false;
    }
    return true;
  }

  /** Gives `texts` itself if nothing matched. Throws a HookFailure if it runs out of time or room. */
  redact(texts: Texts, timeoutMs: number, limits: Limits): Texts | Promise<Texts> {
    return this.rulesOut(texts) ? texts : complete(this.#apply(texts, limits), timeoutMs);
  }

  *#apply(original: Texts, { eventBytes }: Limits): Pausable<Texts> {
    let texts = original;
    let room = eventBytes;
    for (const [position, { finder, replacement }] of this.redactions.entries()) {
      const joined = yield* texts.join();
      if (joined.length > QUICK_LENGTH / 50) yield;
      const readsLabels = finder.labelled?.mayMatch(texts.names) ?? false;
      if (!readsLabels && !finder.mayMatch(joined)) continue;
      const matcher = new Matcher(finder, replacement, this.#marks[position] as string[], readsLabels);
      let changed: Reading[] | undefined;
      for (const [index, reading] of texts.readings.entries()) {
        const edits = yield* search(reading, matcher);
        room -= growthOf(edits);
        if (room < 0) throw new HookFailure(`its replacements add more than ${eventBytes} characters; shorten them`);
        const after = applyEdits(reading.text, edits);
        if (after !== reading.text) (changed ??= [...texts.readings])[index] = new Reading(after, reading.skipped);
      }
      if (changed) texts = new Texts(changed);
    }
    return texts;
  }
}
