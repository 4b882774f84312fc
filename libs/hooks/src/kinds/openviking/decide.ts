import { Json } from '#contracts';
import type { Call, Decision } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { clientFor } from './client-for.js';
import { textOf } from './messages.js';
import { speakerOf } from './names.js';
import { OpenVikingError } from './openviking-error.js';
import type { OpenVikingConfig } from './openviking.config.js';

/** Recalls what is remembered of the event's speaker. */
export async function decide(call: Call<OpenVikingConfig>): Promise<Decision> {
  const { data, metadata } = call.envelope.event;
  const speaker = speakerOf(metadata, call.config.speakerPrefix);
  const query = textOf(data.get('content'));
  if (speaker === undefined || query === '') return { answer: Json.EMPTY_OBJECT };
  try {
    const memories = await (await clientFor(call)).recall(speaker, query);
    if (memories.length === 0) return { answer: Json.EMPTY_OBJECT };
    const lines = memories.map(({ text }) => `- ${text.trim().replaceAll('\n', '\n  ')}`);
    return { answer: Json.of({ context: `Remembered about this user:\n${lines.join('\n')}` }) };
  } catch (error) {
    throw error instanceof OpenVikingError ? new HookFailure(error.message, error.details.evidence) : error;
  }
}
