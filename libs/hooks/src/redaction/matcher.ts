import type { Pausable } from '../pace.js';
import type { Edit } from './edits.js';
import type { Finder, Label } from './finder.js';
import { Meter } from './meter.js';

/** One pattern at work: it gives the edits for a text as it stands, with no layer undone. */
export class Matcher {
  readonly meter = new Meter();

  /** `marks` are replacements that an earlier pass may have left. A match inside one hides nothing. */
  constructor(
    readonly finder: Finder,
    readonly replacement: string,
    private readonly marks: readonly string[],
    /** False if a quick look has shown that no name matters. */
    readonly readsLabels: boolean,
  ) {}

  *find(text: string): Pausable<Edit[]> {
    if (this.meter.due(text.length)) yield;
    return this.finder.mayMatch(text) ? yield* this.#editsAt(yield* this.finder.find(text), text) : [];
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
      if (!this.marks.some(isInside)) edits.push({ start, end, text: this.replacement });
    }
    return edits;
  }
}
