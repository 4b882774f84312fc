import { MEMORY_LIMITS, type MemoryEntry } from '#agent';
import { invalidField } from '#contracts';

/** The rules that depend on an entry's kind. */
export function checkEntry({ kind, key, text }: MemoryEntry): void {
  if (kind === 'profile' && key === null)
    throw invalidField('key', 'key is required in a profile: name the fact, such as "language"');
  if (kind !== 'profile' && key !== null)
    throw invalidField('key', 'key is only for the kind "profile"; leave it out, or change the kind');
  const { characters } = MEMORY_LIMITS[kind];
  if (Array.from(text).length > characters)
    throw invalidField('text', `text must be at most ${characters} characters in an entry of the kind "${kind}"`);
}
