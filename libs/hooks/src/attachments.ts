// Images, audio and files that an event's data holds as base64, in the forms that model providers and MCP use.

import { cutText, endOfString, type HookEvent, Json } from '#contracts';
import type { Pausable } from './pace.js';
import type { Matcher } from './redaction/matcher.js';

/** Real media is longer than any key that could pass for base64. */
const MIN_LENGTH = 256;
const NAMES_MEDIA = /;base64,|"(?:data|blob)"/;
/** Where an attachment's string starts: a data URL anywhere, or the value of `data` or `blob`. */
const START =
  /(?<!\\)(?="data:(?:image|audio|video|application)\/[\w.+-]{1,100};base64,)|(?<!\\)"(?:data|blob)":\s*(?=")/g;
const DATA_URL_PREFIX = /^data:[\w.+-]{1,100}\/[\w.+-]{1,100};base64,/;
const NOT_BASE64 = /[^A-Za-z0-9+/=]/;
/** Bare base64 counts only in a value that also has a field which says what it is. */
const MEDIA_TYPE = /"(?:media_type|mimeType|input_audio)"/;
/** Longer than the longest repeat that a pattern can spell out. */
const HEAD_LENGTH = 2048;
const COVERED_LENGTH = 100;

export interface Attachment {
  /** Of its string in the JSON text, with the quotes. */
  start: number;
  end: number;
  value: string;
}

/** Takes the text of a JSON value. */
export function findAttachments(text: string): Attachment[] {
  if (text.length < MIN_LENGTH || !NAMES_MEDIA.test(text)) return [];
  const found: Attachment[] = [];
  let hasMediaType: boolean | undefined;
  for (START.lastIndex = 0; START.test(text);) {
    const start = START.lastIndex;
    const end = (START.lastIndex = endOfString(text, start));
    if (end - start < MIN_LENGTH) continue;
    const value = JSON.parse(text.slice(start, end)) as string;
    const prefix = DATA_URL_PREFIX.exec(value)?.[0];
    if (!prefix && !(hasMediaType ??= MEDIA_TYPE.test(text))) continue;
    if (!NOT_BASE64.test(value.slice(prefix?.length))) found.push({ start, end, value });
  }
  return found;
}

/** As much of an attachment as `isMeantFor` reads. */
export function headOf(attachment: string): string {
  return attachment.slice(0, HEAD_LENGTH);
}

/**
 * Whether a pattern is written to match such base64, as `.+` and `data:image/\S+` are: one match covers how it starts.
 * Other patterns would match in it only by chance, and corrupt it.
 */
export function* isMeantFor(attachment: string, matcher: Matcher): Pausable<boolean> {
  const head = headOf(attachment);
  const from = DATA_URL_PREFIX.exec(head)?.[0].length ?? 0;
  return (yield* matcher.find(head)).some(({ start, end }) => start <= from && end >= from + COVERED_LENGTH);
}

export interface CutEvent {
  shown: HookEvent;
  /** Makes the attachments whole again, wherever in the data a hook has put them. */
  restore(changed: HookEvent): HookEvent;
}

/** For a script, whose sandbox has no room for an event that is larger than the usual limit. */
export function cutAttachments(event: HookEvent): CutEvent | undefined {
  const { text } = event.data;
  const wholes = new Map<string, string>();
  let [kept, copied] = ['', 0];
  for (const { start, end, value } of findAttachments(text)) {
    // The number tells apart files that have the same start and size.
    const cut = `${cutText(value, MIN_LENGTH)} #${wholes.size + 1}`;
    wholes.set(cut, value);
    kept += text.slice(copied, start) + JSON.stringify(cut);
    copied = end;
  }
  if (wholes.size === 0) return undefined;
  return {
    shown: { ...event, data: Json.trusted(kept + text.slice(copied)) },
    restore: (changed) =>
      changed === event ? event : { ...changed, data: changed.data.mapStrings((each) => wholes.get(each) ?? each) },
  };
}
