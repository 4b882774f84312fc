// Reads a message's content, which is a string or a list of parts in the format of OpenAI, Anthropic or MCP. Anyone who
// can post an event chooses it, so no shape is taken for granted.

import { previewLine } from '#contracts/display';
import { readField, readStringField } from '../../shared/event-fields.js';

export interface TextPart {
  kind: 'text';
  text: string;
  /** The note at the end of a text that was too long to store whole. */
  cutNote?: string;
}

/** Only described, never loaded: fetching an address would tell its owner who reads the page. */
export interface AttachmentPart {
  kind: 'image' | 'audio' | 'file' | 'other';
  label: string;
  /** Its name, the host that it is on, or its media type. */
  detail?: string;
}

export type ContentPart = TextPart | AttachmentPart;

const ATTACHMENTS = [
  { kind: 'image', label: 'Image', types: ['image', 'image_url', 'input_image'] },
  { kind: 'audio', label: 'Audio', types: ['audio', 'input_audio'] },
  { kind: 'file', label: 'File', types: ['file', 'input_file', 'document', 'resource', 'resource_link'] },
] as const;
const CUT_NOTE = /… \[\d[\d,]{0,19} more characters?\]$/;
/** More than the note can take, so that the pattern never reads a whole long text. */
const CUT_NOTE_ROOM = 50;
const DATA_URL = /^data:([\w.+/-]{0,100})/i;

export function readParts(content: unknown): ContentPart[] {
  const parts = (Array.isArray(content) ? content : [content]).map(readPart);
  return parts.filter((part) => part.kind !== 'text' || part.text || part.cutNote);
}

function readPart(part: unknown): ContentPart {
  const text = typeof part === 'string' ? part : (readStringField(part, 'text') ?? readStringField(part, 'refusal'));
  if (text !== undefined) {
    const cutNote = CUT_NOTE.exec(text.slice(-CUT_NOTE_ROOM))?.[0];
    return { kind: 'text', text: cutNote ? text.slice(0, -cutNote.length) : text, cutNote };
  }
  const type = readStringField(part, 'type') ?? '';
  const known = ATTACHMENTS.find(({ types }) => types.some((each) => each === type));
  const detail = describeAttachment(part, type);
  return {
    kind: known?.kind ?? 'other',
    label: known?.label ?? (previewLine(type) || 'Part'),
    detail: detail && previewLine(detail),
  };
}

function describeAttachment(part: unknown, type: string): string | undefined {
  // The fields are on the part, in an object named after its type, or in Anthropic's `source`.
  const holders = [part, readField(part, type), readField(part, 'source')];
  const find = (...names: string[]): string | undefined =>
    names.flatMap((name) => holders.map((holder) => readStringField(holder, name))).find(Boolean);
  const address = find('url', 'image_url', 'file_url', 'uri') ?? '';
  const place = DATA_URL.exec(address)?.[1] ?? (/^https?:/i.test(address) ? hostOf(address) : address);
  return find('filename', 'title', 'name') ?? (place || find('media_type', 'mimeType', 'format', 'file_id'));
}

function hostOf(address: string): string {
  return URL.canParse(address) ? new URL(address).host : address;
}

/** The first parts, with at most this many characters of text in all. Undefined if that is all of them. */
export function previewParts(parts: ContentPart[], maxParts: number, maxLength: number): ContentPart[] | undefined {
  const shown: ContentPart[] = [];
  let room = maxLength;
  for (const part of parts) {
    if (shown.length === maxParts) return shown;
    if (part.kind === 'text' && part.text.length > room) {
      // Not between the two halves of a character.
      const start = part.text.slice(0, room).replace(/[\ud800-\udbff]$/, '');
      return [...shown, { kind: 'text', text: `${start}…` }];
    }
    if (part.kind === 'text') room -= part.text.length;
    shown.push(part);
  }
  return undefined;
}
