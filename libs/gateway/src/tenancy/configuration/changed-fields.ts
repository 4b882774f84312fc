import { invalidField, Json } from '#contracts';

export function changedFields<Thing extends object>(before: Thing, after: Thing): string[] {
  const fields = Object.keys(after) as (keyof Thing & string)[];
  return fields.filter((field) => !Json.of(before[field]).equals(Json.of(after[field])));
}

/** Those fields of `after`, with their values. */
export function changedPart<Thing extends object>(before: Thing, after: Thing): Partial<Thing> {
  const fields = changedFields(before, after);
  return Object.fromEntries(Object.entries(after).filter(([field]) => fields.includes(field))) as Partial<Thing>;
}

export function checkKindStays(
  noun: string,
  stored: { kind: string },
  { kind = stored.kind }: { kind?: string },
): void {
  if (kind !== stored.kind) throw invalidField('kind', `kind cannot be changed; make a new ${noun}`);
}
