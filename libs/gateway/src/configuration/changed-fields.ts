import { Json } from '#contracts';

export function changedFields<Thing extends object>(before: Thing, after: Thing): string[] {
  const fields = Object.keys(after) as (keyof Thing & string)[];
  return fields.filter((field) => !Json.of(before[field]).equals(Json.of(after[field])));
}
