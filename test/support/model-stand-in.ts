import { onTestFinished } from 'vitest';
import type { Script } from './model-stand-in/script.js';
import { listenAsModel, type StandInOptions } from './model-stand-in/server.js';

export type { Asked, Protocol, Script, Turn } from './model-stand-in/script.js';
export type { StandInOptions };
export const PROTOCOLS = ['anthropic', 'openai'] as const;

/** A model service on loopback that speaks both protocols, closed when the test ends. */
export async function startModelStandIn(script: Script = 'ok', options: StandInOptions = {}) {
  const standIn = await listenAsModel(script, options);
  onTestFinished(() => standIn.close());
  return standIn;
}

export type ModelStandIn = Awaited<ReturnType<typeof startModelStandIn>>;
