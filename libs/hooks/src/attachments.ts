// Images, audio and files that an event's data holds as base64, in the forms that model providers and MCP use.

import { cutText, endOfString, type HookEvent, type Json } from '#contracts';

/** Real media is longer than any key that could pass for base64. */
const MIN_LENGTH = 256;
const NAMES_MEDIA = /;base64,|"(?:data|blob)"/;
/** Where an attachment's string starts: a data URL anywhere, or the value of `data` or `blob`. */
const START =
  /(?<!\\)(?="data:(?:image|audio|video|application)\/[\w.+-]{1,100};base64,)|(?<!\\)"(?:data|blob)":\s*(?=")/g;
const DATA_URL_PREFIX = /^data:[\w.+-]{1,100}\/[\w.+-]{1,100};base64,/;
const NOT_BASE64 = /[^A-Za-z0-9+/=]/;
/** Bare base64 counts only beside a field that says what it is. */
const MEDIA_TYPE = /"(?:media_type|mimeType|input_audio)"/;
const NONE: readonly string[] = [];

/** They are not redacted: patterns would match by chance in the base64, and corrupt it. */
export function findAttachments({ text }: Json): readonly string[] {
  if (text.length < MIN_LENGTH || !NAMES_MEDIA.test(text)) return NONE;
  const found: string[] = [];
  let hasMediaType: boolean | undefined;
  for (START.lastIndex = 0; START.test(text);) {
    const start = START.lastIndex;
    START.lastIndex = endOfString(text, start);
    if (START.lastIndex - start < MIN_LENGTH) continue;
    const value = JSON.parse(text.slice(start, START.lastIndex)) as string;
    const prefix = DATA_URL_PREFIX.exec(value)?.[0];
    if (!prefix && !(hasMediaType ??= MEDIA_TYPE.test(text))) continue;
    if (!NOT_BASE64.test(value.slice(prefix?.length))) found.push(value);
  }
  return found;
}

/** For a script, whose sandbox has no room for an event that is larger than the usual limit. */
export function withAttachmentsCut(event: HookEvent): HookEvent {
  const attachments = new Set(findAttachments(event.data));
  if (attachments.size === 0) return event;
  const data = event.data.mapStrings((text) => (attachments.has(text) ? cutText(text, MIN_LENGTH) : text));
  return { ...event, data };
}
