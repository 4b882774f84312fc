import type { Json } from '#contracts';

/** The details of a call that are stored in the attempt log. */
export interface Diagnostics {
  statusCode?: number;
  response?: Buffer;
  /** What a script wrote with `console.log`. */
  logs?: string[];
  /** What was posted in place of the event. */
  transformed?: { body: Buffer; contentType: string };
}

/** An event that a hook asks to have raised, once its delivery has succeeded. */
export interface RaisedEvent {
  type: string;
  data: Json;
}

/** How an attempt ended. Kinds return it; the delivery engine alone turns it into rows. */
export type Outcome = Diagnostics &
  (
    | {
        result: 'delivered';
        /** How many events of the batch, from the first, if not all. The rest come again, marked uncertain. */
        count?: number;
        raise?: RaisedEvent;
      }
    /** Waiting for the token budget. It uses up no retry, and does not count against the hook's health. */
    | { result: 'postponed'; error: string; afterMs: number }
    | {
        result: 'retry';
        error: string;
        /** The receiver asked us to wait at least this long. */
        afterMs?: number;
        /** The receiver may have acted on the request. */
        uncertain?: boolean;
        /** Only this event was refused, which says nothing of the hook's health. */
        blameless?: boolean;
        /** Give up after this many attempts, even if the retry schedule has more. */
        maxAttempts?: number;
      }
    | {
        result: 'give-up';
        error: string;
        /** Only this event was refused, which says nothing of the hook's health. */
        blameless?: boolean;
      }
    /** Given up, and the receiver wants nothing more: the hook is disabled. */
    | { result: 'gone'; error: string }
  );

export function delivered(diagnostics: Diagnostics = {}, raise?: RaisedEvent): Outcome {
  return { result: 'delivered', ...diagnostics, ...(raise && { raise }) };
}

export function postpone(error: string, afterMs: number): Outcome {
  return { result: 'postponed', error, afterMs };
}

export function retry(error: string, details: Diagnostics & { afterMs?: number; uncertain?: boolean } = {}): Outcome {
  return { result: 'retry', error, ...details };
}

export function giveUp(error: string, diagnostics: Diagnostics = {}): Outcome {
  return { result: 'give-up', error, ...diagnostics };
}

export function gone(error: string, diagnostics: Diagnostics = {}): Outcome {
  return { result: 'gone', error, ...diagnostics };
}

/** A blocking hook could not give an answer. The message is shown in the trace, so it holds no secret. */
export class HookFailure extends Error {
  constructor(
    message: string,
    readonly diagnostics: Diagnostics = {},
  ) {
    super(message);
  }
}
