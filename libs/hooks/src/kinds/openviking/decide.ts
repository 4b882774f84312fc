import { Json } from '#contracts';
import type { Call, Decision } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { clientFor, speakersFor } from './client-for.js';
import { textOf } from './messages.js';
import { OpenVikingError } from './openviking-error.js';
import type { OpenVikingConfig } from './openviking.config.js';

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
    const memories = await (await clientFor(call)).recall(speaker, query);
    if (memories.length === 0) return { answer: Json.EMPTY_OBJECT };
    const lines = memories.map(({ text }) => `- ${text.trim().replaceAll('\n', '\n  ')}`);
    return { answer: Json.of({ context: `Remembered about this user:\n${lines.join('\n')}` }) };
  } catch (error) {
    throw error instanceof OpenVikingError ? new HookFailure(error.message, error.details.evidence) : error;
  }
}
