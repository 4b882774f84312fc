// What "the model" makes of a conversation, in the stand-in and behind the real server alike.

export interface Lesson {
  kind: 'profile' | 'event' | 'preference';
  text: string;
  /** The speaker whom the model names. */
  about?: string;
}

/**
 * "My name is…" is a profile, "Yesterday…" an event that spans the conversation, and "message…" is small talk. All else
 * is a preference. OpenViking tells its model to name nobody for "the current user", so a lone speaker is not named.
 */
export function lessonsOf(said: { peer?: string; text: string }[]): Lesson[] {
  const alone = new Set(said.map(({ peer }) => peer)).size === 1;
  return said
    .filter(({ text }) => !text.startsWith('message'))
    .map(({ peer, text }) => ({
      kind: text.startsWith('My name is') ? 'profile' : text.startsWith('Yesterday') ? 'event' : 'preference',
      text,
      about: alone ? undefined : peer,
    }));
}

/** The more of these a memory shares with a query, the closer it is. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
}
