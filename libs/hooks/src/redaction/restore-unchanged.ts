import { type HookEvent, Json } from '#contracts';

/**
 * A hook that was given a redacted copy often returns most of it unchanged. This puts the original values back in those
 * places, so that later filters see the same text whether or not that hook ran. The rules redact it again later.
 */
export function restoreUnchanged(answered: HookEvent, shown: HookEvent, original: HookEvent): HookEvent {
  if (shown === original || answered === original) return answered;
  const data = restoreValue(answered.data, shown.data, original.data);
  const metadata = restoreValue(answered.metadata, shown.metadata, original.metadata);
  const reply = answered.reply && restoreValue(answered.reply, shown.reply, original.reply);
  const isSame = data === original.data && metadata === original.metadata && reply === original.reply;
  return isSame ? original : { ...answered, data, metadata, reply };
}

function restoreValue(answered: Json, shown?: Json | null, original?: Json | null): Json {
  if (!shown || !original || answered === original || shown.text === original.text) return answered;
  if (answered.text === shown.text) return original;
  const { kind } = answered;
  if (kind !== shown.kind) return answered;
  if (kind !== 'array' && kind !== 'object') return answered.equals(shown) ? original : answered;
  const text = (kind === 'array' ? restoreItems : restoreMembers)(answered, shown, original);
  return Json.trusted(text).keepExact(original);
}

function restoreItems(answered: Json, shown: Json, original: Json): string {
  const [copies, originals] = [shown.items(), original.items()];
  const items = (answered.items() ?? []).map((item, index) => restoreValue(item, copies?.[index], originals?.[index]));
  return `[${items.map(({ text }) => text).join()}]`;
}

/** Redaction may rename a key, but keeps the members in their order. */
function restoreMembers(answered: Json, shown: Json, original: Json): string {
  const originals = [...(original.members() ?? [])];
  const sources = new Map([...(shown.members()?.keys() ?? [])].map((key, index) => [key, originals[index]]));
  const members = new Map<string, Json>();
  for (const [key, value] of answered.members() ?? []) {
    const [originalKey = key, originalValue] = sources.get(key) ?? [];
    members.set(originalKey, restoreValue(value, shown.get(key), originalValue));
  }
  return `{${[...members].map(([key, value]) => `${JSON.stringify(key)}:${value.text}`).join()}}`;
}
