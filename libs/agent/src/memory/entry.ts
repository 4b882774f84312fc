import { cutText } from '../prompt.js';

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
export function wordingOf({ key, text }: MemoryEntry): string {
  return key === null ? text : `${key}: ${text}`;
}

export const MAX_PROMPT_ENTRIES = 8;
const MAX_PROMPT_LENGTH = 8000;
/** At four characters a token, this is a quarter of the agent's context. */
const CHARACTERS_PER_CONTEXT_TOKEN = 1;
const MAX_TASK_LENGTH = 600;
/** Characters reserved for the labels and truncation markers. */
const KNOWLEDGE_MARGIN = 120;

const LABELS: Record<MemoryKind, string> = { profile: 'Profile', memory: 'Remembered', knowledge: 'An earlier task' };

/** Formats an entry for the model. The date lets it prefer the newer of two that disagree. */
export function describeEntry(entry: RecalledEntry): string {
  const date = entry.createdAt ? ` (${entry.createdAt.slice(0, 10)})` : '';
  return `${LABELS[entry.kind]}${date}: ${wordingOf(entry)}`;
}

/** The whole profile, and as many of the relevant entries, which come best first, as there is room for. */
export function memoriesForPrompt(profile: MemoryEntry[], relevant: RecalledEntry[], contextTokens: number): string[] {
  const facts = profile.map((fact) => `- ${wordingOf(fact)}`);
  const memories = facts.length > 0 ? [`The user's profile:\n${facts.join('\n')}`] : [];
  let room = Math.min(MAX_PROMPT_LENGTH, contextTokens * CHARACTERS_PER_CONTEXT_TOKEN);
  for (const text of relevant.slice(0, MAX_PROMPT_ENTRIES).map(describeEntry)) {
    if (text.length > room) continue;
    room -= text.length;
    memories.push(text);
  }
  return memories;
}

export function knowledgeOf(input: string, response: string): MemoryEntry {
  const task = cutText(input.trim(), MAX_TASK_LENGTH);
  const result = cutText(response.trim(), MEMORY_LIMITS.knowledge.characters - task.length - KNOWLEDGE_MARGIN);
  return { kind: 'knowledge', key: null, text: `${task}\n→ ${result}` };
}
