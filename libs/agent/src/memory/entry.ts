export const MEMORY_KINDS = ['profile', 'memory', 'knowledge'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

/** For one user. They are what lets a search read and rank all of that user's entries. */
export const MEMORY_LIMITS: Record<MemoryKind, { entries: number; characters: number }> = {
  profile: { entries: 30, characters: 300 },
  memory: { entries: 500, characters: 2000 },
  knowledge: { entries: 200, characters: 2000 },
};
export const MAX_MEMORY_KEY_LENGTH = 60;
export const MAX_MEMORY_QUERY_LENGTH = 2000;

export interface MemoryEntry {
  kind: MemoryKind;
  /** Only a profile entry has one. */
  key: string | null;
  text: string;
}

export interface RecalledEntry extends MemoryEntry {
  /** Null when OpenViking recalled it. */
  createdAt: string | null;
}

/** The memory of a run's own user. It has no way to name another. */
export interface UserMemory {
  search(query: string, options: { limit: number; signal: AbortSignal }): Promise<RecalledEntry[]>;
  /** One call saves one entry, however often it is made. Throws a Problem if the entry is refused. */
  save(entry: MemoryEntry, callId: string): Promise<void>;
}

/** What an entry is searched by. */
export function wordingOf({ key, text }: MemoryEntry): string {
  return key === null ? text : `${key}: ${text}`;
}
