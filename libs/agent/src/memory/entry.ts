export const MEMORY_KINDS = ['profile', 'memory', 'knowledge'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

/** Limits per user. They keep it cheap for a search to read and rank all of a user's entries. */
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

/** The memory of the run's user. It offers no way to reach another user's. */
export interface UserMemory {
  search(query: string, options: { limit: number; signal: AbortSignal }): Promise<RecalledEntry[]>;
  /** Idempotent for one `callId`. Throws a Problem if the entry is refused. */
  save(entry: MemoryEntry, callId: string): Promise<void>;
}

/** The text that is searched and embedded. */
export function memoryText({ key, text }: MemoryEntry): string {
  return key === null ? text : `${key}: ${text}`;
}
