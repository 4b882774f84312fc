import { invalidField } from '#contracts';

export const TYPE_START = /[\w.-]+/;
const WHOLE_TYPE_START = new RegExp(`^${TYPE_START.source}$`);

/** A query's `typePrefix`, if it has one. */
export function typePrefixOf({ type, typePrefix }: { type?: string; typePrefix?: string }): string | undefined {
  if (!typePrefix) return undefined;
  if (type !== undefined) throw invalidField('typePrefix', 'give type or typePrefix, not both');
  if (WHOLE_TYPE_START.test(typePrefix)) return typePrefix;
  throw invalidField('typePrefix', 'a type is made of letters, digits, ".", "_" and "-"; give the start of one');
}
