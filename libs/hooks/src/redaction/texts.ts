import { type HookEvent, joinReplyAndContent, type Json } from '#contracts';
import { cardImageOf, withoutStaleCard } from '../card-image.js';

/** Strings to search. One look at `joined` rules most patterns out for all of them. */
export class Texts {
  readonly joined: string;

  constructor(readonly list: readonly string[]) {
    this.joined = list.join('\n');
  }
}

/** Every string value of an event's data, metadata and reply but its card, read once however many rules look. */
export class EventTexts {
  #event?: HookEvent;
  #texts?: Texts;
  readonly #parts = new Map<Json, string[]>();

  of(event: HookEvent): Texts {
    if (event !== this.#event) {
      this.#event = event;
      const reply = this.#read(event.reply, cardImageOf(event.reply));
      this.#texts = new Texts(this.#read(event.data).concat(this.#read(event.metadata), reply));
    }
    return this.#texts as Texts;
  }

  /** The event with these strings in place of its own. All else keeps its exact text. */
  replace(event: HookEvent, texts: Texts): HookEvent {
    if (texts === this.of(event)) return event;
    let used = 0;
    const write = (part: Json, image?: string): Json => {
      const before = this.#read(part, image);
      const after = texts.list.slice(used, (used += before.length));
      if (after.every((text, index) => text === before[index])) return part;
      let index = 0;
      const changed = part.mapStrings((text) => (text === image ? text : (after[index++] as string)));
      this.#parts.set(changed, after);
      return changed;
    };
    const data = write(event.data);
    const metadata = write(event.metadata);
    const reply = event.reply && write(event.reply, cardImageOf(event.reply));
    this.#event = { ...event, data, metadata, reply };
    this.#texts = texts;
    return withoutStaleCard(joinReplyAndContent(this.#event, event), event);
  }

  #read(part: Json | null, image?: string): string[] {
    if (!part) return [];
    let strings = this.#parts.get(part);
    if (!strings) {
      const found: string[] = (strings = []);
      part.mapStrings((text) => {
        if (text !== image) found.push(text);
        return text;
      });
      this.#parts.set(part, found);
    }
    return strings;
  }
}
