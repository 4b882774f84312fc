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
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > maxBytes) return null;
    chunks.push(chunk);
  }
  if (size === 0) throw notAudio();
  return Buffer.concat(chunks);
}

function notAudio(): ModelError {
  return new ModelError('bad_response', 'the answer is not audio; check that the model makes speech');
}
