// Makes the parts of a request. Hooks get a value in its plainest form, and a changed value is written back in the form
// that the client used.

import { DEFAULT_LIMITS, Json, textOfContent } from '#contracts';
import type { Part, PartKind, RequestPart } from './format.js';
import { type Edit, type Path, stringAt, valueAt, withEdits, withValueAt } from './json-path.js';

/** Clients move Anthropic's cache marker from turn to turn, so it is no part of what hooks judge. */
const CACHE_MARKER = 'cache_control';
const MARKER_FORM = /^\{(?:"(?:type|ttl|scope)":"\w{1,12}",?)*\}$/;

function markerOf(block: Json | undefined): Json | undefined {
  const marker = block?.get(CACHE_MARKER);
  return marker && MARKER_FORM.test(marker.minified()) ? marker : undefined;
}

/** Content as hooks get it. A list of one bare text is that text, so that a filter need not know both forms. */
export function plainContent(content: Json): Json {
  const given = content.items();
  if (!given) return content;
  const blocks = given.map((block) => (markerOf(block) ? block.without(CACHE_MARKER) : block));
  const text = blocks.length === 1 && blocks[0]?.members()?.size === 2 ? blocks[0].get('text') : undefined;
  if (text?.kind === 'string' && blocks[0]?.get('type')) return text;
  return blocks.some((block, index) => block !== given[index]) ? Json.of(blocks) : content;
}

/** Undoes `plainContent` for a value that hooks may have changed. `textType` is the format's type of a text block. */
export function restoreContent(original: Json, value: Json, textType: string): Json {
  const originals = original.items();
  if (!originals && value.kind === 'string') return value;
  if (original.kind === 'object') return value;
  // A tool's output may be rewritten to any value, and providers take only text and blocks.
  const given = value.items();
  const isBlocks = given?.every((block) => block.kind === 'string' || block.get('type'));
  if (!isBlocks && value.kind !== 'string') return restoreContent(original, Json.of(value.text), textType);
  if (value.kind === 'string' && originals && plainContent(original).kind === 'string') {
    return withValueAt(original, [0, 'text'], value);
  }
  const blocks = (given ?? [value]).map((block) => {
    if (block.kind === 'string') return Json.of({ type: textType, text: block });
    return stringAt(block, 'type') === 'text' ? block.with('type', Json.of(textType)) : block;
  });
  const markers = originals?.map(markerOf) ?? [];
  const marked = blocks.map((block, index) => {
    const marker = index < blocks.length - 1 ? markers[index] : markers.slice(index).findLast(Boolean);
    return marker ? block.with(CACHE_MARKER, marker) : block;
  });
  return Json.of(marked).keepExact(original);
}

/** For a place that takes nothing but text. */
export function asText(value: Json): Json {
  return Json.of(textOfContent(value.value) ?? '');
}

type Facts = Omit<Part, 'kind' | 'value'>;

/** The text, or list of blocks, at this path. Empty if there is none. */
export function contentPart(
  kind: PartKind,
  message: Json,
  path: Path,
  textType = 'text',
  facts?: Facts,
): RequestPart[] {
  const original = valueAt(message, path);
  if (!original || original.kind === 'null') return [];
  const restore = (value: Json): Json => restoreContent(original, value, textType);
  return [{ kind, value: plainContent(original), path, restore, ...facts }];
}

/** A tool's input as hooks get it. Undefined if the text is not strict JSON. */
export function parseToolInput(text: string): Json | undefined {
  return text.trim() === '' ? Json.EMPTY_OBJECT : Json.tryParse(text, DEFAULT_LIMITS.jsonDepth);
}

/** The input at this path: a value, JSON in a string, or with `takesText` free text. */
export function callPart(message: Json, path: Path, facts: Facts, takesText = false): RequestPart[] {
  const original = valueAt(message, path);
  if (!original) return [];
  const isString = original.kind === 'string';
  const parsed = isString && !takesText ? parseToolInput(original.value as string) : undefined;
  const restore = (value: Json): Json =>
    isString && (parsed || value.kind !== 'string') ? Json.of(value.text) : value;
  return [{ kind: 'call', value: parsed ?? original, path, restore, ...facts }];
}

/** The message with other values for these of its parts. */
export function withParts(message: Json, parts: readonly RequestPart[], valueOf: (part: Part) => Json): Json {
  const editOf = (part: RequestPart): Edit => ({
    path: part.path,
    change: (current) => part.restore(valueOf(part), current),
  });
  return withEdits(message, parts.map(editOf));
}

/** A value with texts added at its end. One that is neither text nor a list of blocks has no place for them. */
export function withTexts(value: Json, texts: readonly string[]): Json {
  if (texts.length === 0) return value;
  if (value.kind === 'string') return Json.of([value.value, ...texts].join('\n\n'));
  const blocks = value.items();
  return blocks ? Json.of([...blocks, ...texts.map((text) => ({ type: 'text', text }))]) : value;
}
