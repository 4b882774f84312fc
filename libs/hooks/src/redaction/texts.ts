import { type HookEvent, joinReplyAndContent, Json } from '#contracts';
import type { Pausable } from '../pace.js';
import { mediaOf, NO_MEDIA, withoutStaleMedia } from '../reply-media.js';
import { collect, namesIn } from './contents.js';
import { Meter } from './meter.js';
import { Reading } from './reading.js';

/** Texts to search. */
export class Texts {
  readonly readings: readonly Reading[];
  readonly list: readonly string[];
  #joined?: string;
  #names?: string;
  #isSlow = false;

  constructor(texts: readonly (string | Reading)[]) {
    this.readings = texts.map((text) => (typeof text === 'string' ? new Reading(text) : text));
    this.list = this.readings.map(({ text }) => text);
  }

  /** What `join` gives, if that is known or takes no pause to learn. */
  get joined(): string | undefined {
    if (this.#joined === undefined && !this.#isSlow) this.#isSlow = !this.join().next().done;
    return this.#joined;
  }

  /** The part of what has been joined in which the name of a value can be. */
  get names(): string {
    return (this.#names ??= namesIn(this.#joined as string));
  }

  /** All that the texts hold, in every layer. One look at it rules most patterns out for all of them. */
  *join(): Pausable<string> {
    if (this.#joined !== undefined) return this.#joined;
    const contents: string[] = [];
    const meter = new Meter();
    for (const reading of this.readings) yield* collect(reading, contents, meter);
    return (this.#joined = contents.join('\n'));
  }
}

/** The JSON of an event's data, metadata and reply, less the reply's media, read once however many rules look. */
export class EventTexts {
  #event?: HookEvent;
  #texts?: Texts;
  readonly #readings = new Map<Json, Reading>();

  of(event: HookEvent): Texts {
    if (event !== this.#event) {
      this.#event = event;
      const readings = [this.#read(event.data), this.#read(event.metadata)];
      if (event.reply) readings.push(this.#read(event.reply, mediaOf(event.reply)));
      this.#texts = new Texts(readings);
    }
    return this.#texts as Texts;
  }

  /** The event with these texts in place of its own. */
  replace(event: HookEvent, texts: Texts): HookEvent {
    if (texts === this.of(event)) return event;
    const write = (part: Json, index: number): Json => {
      const reading = texts.readings[index] as Reading;
      if (reading.text === part.text) return part;
      const changed = Json.trusted(reading.text);
      this.#readings.set(changed, reading);
      return changed;
    };
    const reply = event.reply && write(event.reply, 2);
    this.#event = { ...event, data: write(event.data, 0), metadata: write(event.metadata, 1), reply };
    this.#texts = texts;
    return withoutStaleMedia(joinReplyAndContent(this.#event, event), event);
  }

  #read(part: Json, media = NO_MEDIA): Reading {
    let reading = this.#readings.get(part);
    if (!reading) this.#readings.set(part, (reading = new Reading(part.text, media)));
    return reading;
  }
}
