import { readAtMost } from '#contracts';
import { ModelError } from './model-error.js';
import { readPayloads } from './payloads.js';

/** The media type of each format. Opus comes in an Ogg container. */
export const SPEECH_TYPES = { mp3: 'audio/mpeg', opus: 'audio/ogg', wav: 'audio/wav' } as const;
export type SpeechFormat = keyof typeof SPEECH_TYPES;

export interface SpeechRequest {
  model: string;
  voice: string;
  text: string;
  format: SpeechFormat;
  speed?: number;
  maxBytes: number;
}

/** Null if there is more than `maxBytes`; the rest is not read. */
export async function readAudio(response: Response, maxBytes: number): Promise<Buffer | null> {
  const { body, headers } = response;
  if (/^text\/|json/i.test(headers.get('content-type') ?? '')) {
    // It may say what went wrong.
    await readPayloads(response, () => {});
    throw notAudio();
  }
  const audio = body ? await readAtMost(body, maxBytes) : Buffer.alloc(0);
  if (audio?.length === 0) throw notAudio();
  return audio ?? null;
}

function notAudio(): ModelError {
  return new ModelError('bad_response', 'the answer is not audio; check that the model makes speech');
}
