/** For a payload, and for an answer. */
const MAX_RELAYED_BYTES = 16 * 1024 * 1024;

export type RelayFailure = keyof typeof MESSAGES | 'failed';

/** The only error of a call. The relay never tries again, and a caller safely can only if `mayHaveActed` is false. */
export class RelayError extends Error {
  constructor(
    readonly reason: RelayFailure,
    readonly mayHaveActed: boolean,
    message: string,
  ) {
    super(message);
  }
}

export interface CallOptions {
  timeoutMs: number;
  signal?: AbortSignal;
}

/**
 * Sends the payload over the socket and resolves with the peer's answer. The signal aborts when the call is
 * cancelled or times out, or the socket closes; the call then ends without waiting for the handler. A RelayError
 * reaches the caller as it is, and any other error as `failed`, with its message.
 */
export type CallHandler = (payload: string, signal: AbortSignal) => Promise<string>;

const MESSAGES = {
  offline: 'the other end is not connected',
  busy: 'too many calls are under way',
  too_large: `a call and its answer may each have ${MAX_RELAYED_BYTES} bytes at most`,
  unavailable: 'the database cannot be used',
  dropped: 'the connection was lost before the answer came',
  timed_out: 'no answer came in time',
  cancelled: 'the call was cancelled',
};

export function relayError(reason: keyof typeof MESSAGES, mayHaveActed: boolean): RelayError {
  const fate = mayHaveActed ? 'it may have been carried out' : 'nothing was sent';
  return new RelayError(reason, mayHaveActed, `${MESSAGES[reason]}; ${fate}`);
}

export function isTooLarge(text: string): boolean {
  return Buffer.byteLength(text) > MAX_RELAYED_BYTES;
}
