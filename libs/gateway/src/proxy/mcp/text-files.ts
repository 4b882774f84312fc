import { decodeText } from '#agent';
import { Json } from '#contracts';

/** A decoder stops at padding, so what follows that would be hidden. */
const NOT_BASE64 = /[^\w+/=\r\n-]|=[^=\r\n]|=[\r\n]+[^=\r\n]/;
const MAX_UNREADABLE_SHARE = 0.1;
const FIELDS = ['blob', 'data'];

/**
 * A server may send a text file as base64, in which no pattern or hook would find anything. Hooks see `{decoded: text}`
 * in its place, and what they leave is encoded again. Pictures and other binary files stay as they are.
 */
export class TextFiles {
  /** By their text, so that a file that no hook changed keeps its bytes, whatever its encoding. */
  readonly #originals = new Map<string, Json>();

  decode(json: Json): Json {
    return mapFields(json, (encoded, field, owner) => {
      const mimeType = owner.get('mimeType')?.value;
      if (encoded.kind !== 'string' || (field === 'data' && typeof mimeType !== 'string')) return undefined;
      const base64 = encoded.value as string;
      if (NOT_BASE64.test(base64)) return undefined;
      const decoded = decodeText(Buffer.from(base64, 'base64'), typeof mimeType === 'string' ? mimeType : '');
      if (!decoded || isGarbled(decoded)) return undefined;
      this.#originals.set(decoded, encoded);
      return Json.of({ decoded });
    });
  }

  encode(json: Json): Json {
    if (this.#originals.size === 0) return json;
    return mapFields(json, (file) => {
      const text = file.members()?.size === 1 ? file.get('decoded')?.value : undefined;
      if (typeof text !== 'string') return undefined;
      return this.#originals.get(text) ?? Json.of(Buffer.from(text).toString('base64'));
    });
  }
}

/** A plain value, such as a card number, can pass for base64. Hooks must see that value, and not what it decodes to. */
function isGarbled(text: string): boolean {
  return text.length - text.replaceAll('\uFFFD', '').length > text.length * MAX_UNREADABLE_SHARE;
}

type Replace = (value: Json, field: string, owner: Json) => Json | undefined;

/** Replaces the members that may hold a file, at any depth. All else keeps its bytes. */
function mapFields(json: Json, replace: Replace): Json {
  if (json.kind === 'string' || !FIELDS.some((field) => json.text.includes(`"${field}"`))) return json;
  const items = json.items();
  if (items) {
    const mapped = items.map((item) => mapFields(item, replace));
    return mapped.every((item, index) => item === items[index]) ? json : Json.of(mapped);
  }
  const changes = new Map<string, Json>();
  for (const [name, value] of json.members() ?? []) {
    const mapped = (FIELDS.includes(name) ? replace(value, name, json) : undefined) ?? mapFields(value, replace);
    if (mapped !== value) changes.set(name, mapped);
  }
  return changes.size === 0 ? json : json.edit(changes);
}
