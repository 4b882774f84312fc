import type { Usage } from './usage.js';

/** Each kind of failure, and whether the same request may succeed later with nothing changed. */
const RETRYABLE = {
  auth: false,
  billing: false,
  not_found: false,
  invalid_request: false,
  context_too_long: false,
  bad_response: false,
  cancelled: false,
  rate_limit: true,
  overloaded: true,
  server: true,
  cut_stream: true,
  timeout: true,
  network: true,
} as const;

export type ModelErrorKind = keyof typeof RETRYABLE;

/** A call that gave no completion. It holds no credentials, and no cause that might. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly status?: number;
  readonly retryAfterMs?: number;
  /** What the call had used, if the answer had begun. */
  usage?: Usage;
  /** With `context_too_long`, if the window is known: how many estimated tokens should fit. */
  fittingTokens?: number;

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    details: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(message);
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
  }

  get retryable(): boolean {
    return RETRYABLE[this.kind];
  }
}

export function cutStreamError(): ModelError {
  return new ModelError('cut_stream', "the model's answer broke off before its end");
}

export function midAnswerError(): ModelError {
  return new ModelError('server', 'the service failed in the middle of its answer');
}
