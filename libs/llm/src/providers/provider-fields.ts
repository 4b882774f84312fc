import { asString, type JsonObject, objectsIn } from '#contracts';

/** Of a message or a call: those of Gemini, LiteLLM and Copilot. Strict servers refuse the rest of what they send. */
const WHOLE_FIELDS = ['extra_content', 'thought_signature', 'reasoning_opaque'];
/** Lists whose items are streamed in pieces: OpenRouter's, and LiteLLM's for Claude. */
const LIST_FIELDS = ['reasoning_details', 'thinking_blocks'];
/** Where such an item has its text. */
const TEXT_FIELDS = ['text', 'summary', 'thinking'];

/** Gathers the fields of a chat message, or of one tool call, that the provider wants back. */
export class ProviderFields {
  /** Unset if there are none. */
  fields?: JsonObject;

  /** Returns the thinking that can be read in these fields. */
  take(piece: JsonObject): string {
    for (const name of WHOLE_FIELDS) if (piece[name]) (this.fields ??= {})[name] = piece[name];
    let readable = '';
    for (const name of LIST_FIELDS) {
      for (const item of objectsIn(piece[name])) {
        const field = TEXT_FIELDS.find((each) => typeof item[each] === 'string');
        if (field) readable += asString(item[field]);
        append(((this.fields ??= {})[name] ??= []) as JsonObject[], item, field);
      }
    }
    return readable;
  }
}

/** A signature covers an item's whole text and ends the item, so its chunks must be rejoined exactly. */
function append(items: JsonObject[], piece: JsonObject, field: string | undefined): void {
  const last = items.at(-1);
  const differs = (name: string): boolean => last?.[name] != null && piece[name] != null && last[name] !== piece[name];
  const startsAnother = ['type', 'index', 'id'].some(differs) || 'data' in piece;
  if (!last || startsAnother || (last.signature && piece.signature && differs('signature'))) {
    items.push({ ...piece });
    return;
  }
  const text = field && { [field]: asString(last[field]) + asString(piece[field]) };
  const given = Object.entries(piece).filter(([name, value]) => value || !(name in last));
  items[items.length - 1] = { ...last, ...Object.fromEntries(given), ...text };
}
