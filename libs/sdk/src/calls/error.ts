import type { Schemas } from '../client.js';

/** The API's codes, and those for a call that got no answer from it. */
export type HooklineErrorCode =
  | Schemas['Problem']['code']
  | 'connection_failed'
  | 'timeout'
  | 'wait_timeout'
  | 'unexpected_response';

interface Details {
  status?: number;
  problem?: Schemas['Problem'];
  requestId?: string;
  retryAfterMs?: number;
  cause?: unknown;
}

export class HooklineError extends Error {
  override readonly name = 'HooklineError';
  readonly code: HooklineErrorCode;
  readonly status?: number;
  readonly problem?: Schemas['Problem'];
  /** The `requestId` in Hookline's log. */
  readonly requestId?: string;
  readonly retryAfterMs?: number;
  /** Of the failed call. Give it to a later one, in case this one was stored after all. */
  idempotencyKey?: string;

  constructor(code: HooklineErrorCode, message: string, { cause, ...details }: Details = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.status = details.status;
    this.problem = details.problem;
    this.requestId = details.requestId;
    this.retryAfterMs = details.retryAfterMs;
  }
}

/** Hookline gave no answer, or it or its proxy said that it cannot. */
export function isAway(error: unknown): error is HooklineError {
  if (!(error instanceof HooklineError)) return false;
  return error.code === 'connection_failed' || error.code === 'timeout' || (error.status ?? 0) >= 500;
}

/** The same request may succeed later. */
export function isPassing(error: unknown): error is HooklineError {
  return isAway(error) || (error instanceof HooklineError && (error.status === 429 || error.status === 408));
}

export function refusalOf({ status, headers }: Response, text: string, url: string): HooklineError {
  const requestId = headers.get('x-request-id') ?? undefined;
  const details = { status, requestId, retryAfterMs: retryAfterOf(headers.get('retry-after')) };
  const problem = problemIn(text);
  if (problem) return new HooklineError(problem.code, problem.detail, { ...details, problem });
  const message = `${url} answered ${status}, and not as Hookline does; check the address and any proxy`;
  return new HooklineError('unexpected_response', message, details);
}

function problemIn(text: string): Schemas['Problem'] | undefined {
  try {
    const problem = JSON.parse(text) as Schemas['Problem'];
    return typeof problem.code === 'string' && typeof problem.detail === 'string' ? problem : undefined;
  } catch {
    return undefined;
  }
}

function retryAfterOf(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
