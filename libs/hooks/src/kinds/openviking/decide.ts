import { Json } from '#contracts';
import type { Call, Decision } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { clientFor, speakersFor } from './client-for.js';
import { textOf } from './messages.js';
import { OpenVikingError } from './openviking-error.js';
import type { OpenVikingConfig } from './openviking.config.js';
import { type Memory, recallSpeaker } from './recall.js';

const MAX_CONTEXT_LENGTH = 16_000;
const MAX_MEMORY_LENGTH = 8000;
/** All up to the last end of a line or a sentence. */
const WHOLE_SENTENCES = /^.*(?:\n|[.!?] |[。！？])/s;

/** Recalls what is remembered of the event's speaker. */
export async function decide(call: Call<OpenVikingConfig>): Promise<Decision> {
  const { event } = call.envelope;
  const { users } = call.services;
  const user = users.of(event);
  const query = textOf(event.data.get('content'));
  if (!user || query === '') return { answer: Json.EMPTY_OBJECT };
  try {
    // OpenViking is sent the stored messages, so it knows the speaker as those show them.
    const speaker = (await speakersFor(call))(await users.asStored(user));
    const lines = listOf(await recallSpeaker(await clientFor(call), speaker, query));
    if (lines.length === 0) return { answer: Json.EMPTY_OBJECT };
    return { answer: Json.of({ context: `Remembered about this user:\n${lines.join('\n')}` }) };
  } catch (error) {
    throw error instanceof OpenVikingError ? new HookFailure(error.message, error.details.evidence) : error;
  }
}

/** The profile first, then the memories while there is room. */
function listOf(memories: Memory[]): string[] {
  const lines: string[] = [];
  let room = MAX_CONTEXT_LENGTH;
  for (const { text } of memories.toSorted((a, b) => Number(b.kind === 'profile') - Number(a.kind === 'profile'))) {
    const line = shorten(`- ${text.replaceAll('\n', '\n  ')}`, Math.min(room, MAX_MEMORY_LENGTH));
    room -= line.length;
    if (line !== '') lines.push(line);
  }
  return lines;
}

/** Never within a sentence: rules redact this text afterwards, and no pattern finds half of a match. */
function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : (WHOLE_SENTENCES.exec(text.slice(0, maxLength))?.[0].trimEnd() ?? '');
}
