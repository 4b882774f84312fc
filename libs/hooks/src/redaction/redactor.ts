import type { Limits } from '#contracts';
import { HookFailure } from '../outcome.js';
import { complete, type Pausable } from '../pace.js';
import type { Finder } from './finder.js';
import { Texts } from './texts.js';

export interface Redaction {
  finder: Finder;
  replacement: string;
}

/** Past this many characters, even the quick looks take long enough to be paced. */
const QUICK_LENGTH = 200_000;
const STRINGS_BETWEEN_YIELDS = 500;

/** Applies patterns one after another. */
export class Redactor {
  constructor(private readonly redactions: readonly Redaction[]) {}

  /** True if a quick look shows that nothing matches. */
  rulesOut({ joined }: Texts): boolean {
    if (joined.length * this.redactions.length > QUICK_LENGTH) return false;
    for (const { finder } of this.redactions) if (finder.mayMatch(joined)) return false;
    return true;
  }

  /** Gives `texts` itself if nothing matched. Throws a HookFailure if it runs out of time or room. */
  redact(texts: Texts, timeoutMs: number, limits: Limits): Texts | Promise<Texts> {
    return this.rulesOut(texts) ? texts : complete(this.#apply(texts, limits), timeoutMs);
  }

  *#apply(original: Texts, { eventBytes }: Limits): Pausable<Texts> {
    let texts = original;
    let room = eventBytes;
    for (const { finder, replacement } of this.redactions) {
      if (texts.joined.length > QUICK_LENGTH / 50) yield;
      if (!finder.mayMatch(texts.joined)) continue;
      let changed: string[] | undefined;
      for (let index = 0; index < texts.list.length; index++) {
        if ((index + 1) % STRINGS_BETWEEN_YIELDS === 0) yield;
        const text = texts.list[index] as string;
        if (!finder.mayMatch(text)) continue;
        const after = replaced(text, yield* finder.find(text), replacement);
        room -= after.length - text.length;
        if (room < 0) throw new HookFailure(`its replacements add more than ${eventBytes} characters; shorten them`);
        if (after !== text) (changed ??= [...texts.list])[index] = after;
        if (texts.list.length > 16) yield;
      }
      if (changed) texts = new Texts(changed);
    }
    return texts;
  }
}

/** Built with +, so that a result too large to keep is never laid out in memory. */
function replaced(text: string, spans: number[], replacement: string): string {
  let result = '';
  let copied = 0;
  for (let index = 0; index < spans.length; index += 2) {
    result += text.slice(copied, spans[index]) + replacement;
    copied = spans[index + 1] as number;
  }
  return result + text.slice(copied);
}
