import { type HookEvent, joinReplyAndContent, type Json } from '#contracts';
import { mediaOf, NO_MEDIA, withoutStaleMedia } from '../reply-media.js';

/** Strings to search. One look at `joined` rules most patterns out for all of them. */
export class Texts {
  readonly joined: string;

  constructor(readonly list: readonly string[]) {
    this.joined = list.join('\n');
  }
}

/** Every string value of an event's data, metadata and reply but its media, read once however many rules look. */
export class EventTexts {
  #event?: HookEvent;
  #texts?: Texts;
  readonly #parts = new Map<Json, string[]>();

  of(event: HookEvent): Texts {
    if (event !== this.#event) {
      this.#event = event;
      const reply = this.#read(event.reply, mediaOf(event.reply));
      this.#texts = new Texts(this.#read(event.data).concat(this.#read(event.metadata), reply));
    }
    return this.#texts as Texts;
  }

  /** The event with these strings in place of its own. All else keeps its exact text. */
  replace(event: HookEvent, texts: Texts): HookEvent {
    if (texts === this.of(event)) return event;
    let used = 0;
    const write = (part: Json, media = NO_MEDIA): Json => {
      const before = this.#read(part, media);
      const after = texts.list.slice(used, (used += before.length));
      if (after.every((text, index) => text === before[index])) return part;
      let index = 0;
      const changed = part.mapStrings((text) => (media.includes(text) ? text : (after[index++] as string)));
      this.#parts.set(changed, after);
      return changed;
    };
    const data = write(event.data);
    const metadata = write(event.metadata);
    const reply = event.reply && write(event.reply, mediaOf(event.reply));
    this.#event = { ...event, data, metadata, reply };
    this.#texts = texts;
    return withoutStaleMedia(joinReplyAndContent(this.#event, event), event);
  }

  #read(part: Json | null, media = NO_MEDIA): string[] {
    if (!part) return [];
    let strings = this.#parts.get(part);
    if (!strings) {
      const found: string[] = (strings = []);
      part.mapStrings((text) => {
        if (!media.includes(text)) found.push(text);
        return text;
      });
      this.#parts.set(part, found);
    }
    return strings;
  }
}
