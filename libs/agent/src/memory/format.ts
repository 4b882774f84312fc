import { truncateMiddle } from '../prompt.js';
import { MEMORY_LIMITS, type MemoryEntry, type MemoryKind, type RecalledEntry, memoryText } from './entry.js';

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
  return `${LABELS[entry.kind]}${date}: ${memoryText(entry)}`;
}

/** The whole profile, and as many of the relevant entries, which come best first, as there is room for. */
export function memoriesForPrompt(profile: MemoryEntry[], relevant: RecalledEntry[], contextTokens: number): string[] {
  const facts = profile.map((fact) => `- ${memoryText(fact)}`);
  const memories = facts.length > 0 ? [`The user's profile:\n${facts.join('\n')}`] : [];
  let room = Math.min(MAX_PROMPT_LENGTH, contextTokens * CHARACTERS_PER_CONTEXT_TOKEN);
  for (const text of relevant.slice(0, MAX_PROMPT_ENTRIES).map(describeEntry)) {
    if (text.length > room) continue;
    room -= text.length;
    memories.push(text);
  }
  return memories;
}

export function toKnowledgeEntry(input: string, response: string): MemoryEntry {
  const task = truncateMiddle(input.trim(), MAX_TASK_LENGTH);
  const result = truncateMiddle(response.trim(), MEMORY_LIMITS.knowledge.characters - task.length - KNOWLEDGE_MARGIN);
  return { kind: 'knowledge', key: null, text: `${task}\n→ ${result}` };
}
