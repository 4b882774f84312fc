import { demand, onlyFields } from './script.js';

/** Gives the audio for a request that passed the rules. May throw a Refusal. */
export type Speak = (request: any) => Buffer;

const VOICES = 'alloy ash ballad coral echo fable onyx nova sage shimmer verse marin cedar'.split(' ');
const TYPES: Record<string, string> = {
  mp3: 'audio/mpeg',
  opus: 'audio/opus',
  aac: 'audio/aac',
  flac: 'audio/flac',
  wav: 'audio/wav',
  pcm: 'audio/pcm',
};

/** The answer of OpenAI's `/audio/speech`. */
export function speechFor(body: any, model: string, speak: Speak) {
  onlyFields(body, 'body', 'model input voice instructions response_format speed stream_format');
  const { input, voice, speed = 1, response_format: format = 'mp3' } = body;
  demand(body.model === model, `model: ${body.model}`, 404);
  demand(typeof input === 'string' && input !== '' && input.isWellFormed(), 'input: is not valid');
  demand(input.length <= 4096, 'input: may hold 4096 characters');
  demand(VOICES.includes(voice), `voice: must be one of ${VOICES.join(', ')}`);
  demand(speed >= 0.25 && speed <= 4, 'speed: must be from 0.25 to 4');
  demand(Object.hasOwn(TYPES, format), 'response_format: is not known');
  return { type: TYPES[format]!, audio: speak(body) };
}
