/** The data that an erasure cannot remove. */
export const NOT_ERASED = [
  'Receivers and tools keep what hooks and agents have sent them.',
  'OpenViking keeps the sessions and memories that were synced to it.',
  'Model providers keep the prompts that they were sent, under their own terms.',
  'Chat platforms keep the conversation.',
  'Backups keep all that they held, and a restore brings it back. PostgreSQL keeps deleted rows on disk until it vacuums them.',
  "Your configuration, such as a list of admins, and other people's messages and approvals may still name or quote a user.",
];

export type ErasedCounts = Record<'sessions' | 'events' | 'notices' | 'runs' | 'messages' | 'memories', number>;

/** What the erasure of a user removed, as a sentence. */
export function erasureSummary({ sessions, events, notices, runs, messages, memories }: ErasedCounts): string {
  const parts = Object.entries({ session: sessions, event: events, notice: notices, run: runs, message: messages })
    .map(([one, count]) => ({ count, noun: count === 1 ? one : `${one}s` }))
    .concat({ count: memories, noun: memories === 1 ? 'memory' : 'memories' })
    .filter(({ count }) => count > 0)
    .map(({ count, noun }) => `${count.toLocaleString('en')} ${noun}`);
  if (parts.length === 0) return 'Nothing is stored of that user. Ids are compared exactly, as they were sent.';
  return `Erased ${new Intl.ListFormat('en-GB').format(parts)}.`;
}
