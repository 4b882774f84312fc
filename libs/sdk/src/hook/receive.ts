import { parseJson, stringifyJson } from '../exact-json.js';
import type { HookEvent } from '../hook-event.js';
import { answerOf, checkHooks, type HookFunction, type HooksByType } from './context.js';
import { type HeaderSource, SignatureError, verifierOf, type VerifyOptions } from './signature.js';

/** Room for an event of 1 MiB, and for what earlier hooks added to it. */
const DEFAULT_MAX_BODY_BYTES = 4 * 1024 * 1024;

export interface HookHandlerOptions extends VerifyOptions {
  /** 4 MiB by default. */
  maxBodyBytes?: number;
  /** Gets the cause of each 500. Unset: `console.error`. */
  onError?: (error: unknown) => void;
}

/** A request, from whichever server. */
export interface Incoming {
  method?: string;
  headers: HeaderSource;
  read(maxBytes: number): Promise<Uint8Array>;
}

export interface Outgoing {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Its message is sent, so that it shows in Hookline's log of attempts. */
export class RequestRefused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function receiverOf(
  options: HookHandlerOptions,
  hooks: HookFunction | HooksByType,
): (request: Incoming) => Promise<Outgoing> {
  checkHooks(hooks);
  const verify = verifierOf(options);
  const { maxBodyBytes = DEFAULT_MAX_BODY_BYTES, onError = (error): void => console.error(error) } = options;
  if (!(maxBodyBytes > 0)) throw new TypeError('maxBodyBytes must be a number above 0');

  async function verifiedEvent(request: Incoming): Promise<HookEvent> {
    if (request.method !== 'POST') throw new RequestRefused(405, 'a hook takes only POST');
    const verifyBody = verify(request.headers);
    const body = await request.read(maxBodyBytes);
    await verifyBody(body);
    return eventIn(body);
  }

  return async (request) => {
    let event: HookEvent | undefined;
    try {
      event = await verifiedEvent(request);
      return outgoing(200, await answerOf(hooks, event));
    } catch (error) {
      if (!event && error instanceof SignatureError) return outgoing(401, { error: error.message });
      const status = error instanceof RequestRefused ? error.status : 500;
      if (status === 500) onError(error);
      // The text of any other error may hold a secret.
      const message = error instanceof RequestRefused ? error.message : "the hook failed; see the receiver's log";
      return outgoing(status, { error: message });
    }
  };
}

function outgoing(status: number, body: unknown): Outgoing {
  const headers = { 'content-type': 'application/json', ...(status === 405 && { allow: 'POST' }) };
  return { status, headers, body: stringifyJson(body) };
}

function eventIn(body: Uint8Array): HookEvent {
  try {
    const event = parseJson(new TextDecoder().decode(body)) as HookEvent;
    if (typeof event.id === 'string' && typeof event.type === 'string' && 'data' in event) return event;
  } catch {
    // Refused below, like JSON that is not an event.
  }
  throw new RequestRefused(
    400,
    'the body is not an event; for a hook with "body: data" or a transform, use verifyWebhook',
  );
}
