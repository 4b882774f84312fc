import type { Json } from '#contracts';

/** An object's member, if it is text. */
export function textAt(json: Json | undefined, key: string): string | undefined {
  const member = json?.get(key);
  return member?.kind === 'string' ? (member.value as string) : undefined;
}
