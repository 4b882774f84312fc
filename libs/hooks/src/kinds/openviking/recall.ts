import type { OpenVikingClient } from './client.js';
import { OpenVikingError } from './transport.js';

const MAX_QUERY_LENGTH = 2000;
/** An event's file ends with the messages that it came from, among which are other speakers'. */
const CHAT_LOG = /^(?:# )?[^\n]{0,60}ChatLog:/m;
const SUMMARY_HEADING = /^(?:# Summary\n|Summary:)/;

export interface Memory {
  kind: 'profile' | 'memory';
  text: string;
}

/**
 * Up to `limit` of one speaker's memories that bear on the query, the best first, and their profile whatever the query:
 * in its place if the search found it, or else last.
 */
export async function recallSpeakerMemories(
  client: OpenVikingClient,
  peerId: string,
  query: string,
  limit = 10,
): Promise<Memory[]> {
  // With no keys, a search that names no folder covers all speakers, and theirs crowd this one's out.
  const folder = `${await client.home()}/peers/${peerId}/memories`;
  const profileUri = `${folder}/profile.md`;
  const reading = client.file(profileUri);
  const [hits, profile] = await Promise.all([
    query === '' ? [] : client.find(folder, query.slice(0, MAX_QUERY_LENGTH), limit + 1),
    query === '' ? reading : reading.catch(ignoreOpenVikingError),
  ]);
  const found = hits
    .filter(({ uri }) => String(uri).startsWith(`${folder}/`))
    .map(({ uri, abstract }): Memory => {
      const text = typeof abstract === 'string' ? abstract : '';
      if (uri === profileUri) return { kind: 'profile', text: profile ?? text };
      return { kind: 'memory', text: uri.startsWith(`${folder}/events/`) ? summaryOf(text) : text };
    });
  if (!found.some(({ kind }) => kind === 'profile')) found.splice(limit, 1, { kind: 'profile', text: profile ?? '' });
  return found.map(({ kind, text }) => ({ kind, text: text.trim() })).filter(({ text }) => text !== '');
}

function summaryOf(event: string): string {
  return event.slice(0, CHAT_LOG.exec(event)?.index).replace(SUMMARY_HEADING, '');
}

/** An unreadable profile must not lose the other memories. If the server is down, the search fails too. */
function ignoreOpenVikingError(error: unknown): undefined {
  if (error instanceof OpenVikingError) return undefined;
  throw error;
}
