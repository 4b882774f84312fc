import type { components } from '../generated/api.js';

type Problem = components['schemas']['Problem'];

/** The API's error codes, and the SDK's own for a call that got no proper answer. */
export type HooklineErrorCode =
  | Problem['code']
  | 'connection_failed'
  | 'timeout'
  | 'wait_timeout'
  | 'unexpected_response';

interface ErrorDetails {
  status?: number;
  problem?: Problem;
  requestId?: string;
  retryAfterMs?: number;
  location?: string;
  cause?: unknown;
}

export class HooklineError extends Error {
  override readonly name = 'HooklineError';
  readonly code: HooklineErrorCode;
  readonly status?: number;
  readonly problem?: Problem;
  /** The `requestId` in Hookline's log. */
  readonly requestId?: string;
  readonly retryAfterMs?: number;
  /** The failed call's key. Send it with a later try, in case this one was stored after all. */
  idempotencyKey?: string;
  /** Where a redirect pointed. Redirects are not followed. */
  declare readonly location?: string;

  constructor(code: HooklineErrorCode, message: string, { cause, ...details }: ErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.status = details.status;
    this.problem = details.problem;
    this.requestId = details.requestId;
    this.retryAfterMs = details.retryAfterMs;
    if (details.location !== undefined) this.location = details.location;
  }
}

/** Hookline did not answer, or it or its proxy answered with a 5xx. */
export function isUnavailable(error: unknown): error is HooklineError {
  if (!(error instanceof HooklineError)) return false;
  return error.code === 'connection_failed' || error.code === 'timeout' || (error.status ?? 0) >= 500;
}

/** The same request may succeed later. */
export function isTransient(error: unknown): error is HooklineError {
  return isUnavailable(error) || (error instanceof HooklineError && (error.status === 429 || error.status === 408));
}

export function responseError(
  { status, headers }: { status: number; headers: Pick<Headers, 'get'> },
  text: string,
  url: string,
): HooklineError {
  const requestId = headers.get('x-request-id') ?? undefined;
  const details = { status, requestId, retryAfterMs: parseRetryAfter(headers.get('retry-after')) };
  const problem = parseProblem(text);
  if (problem) return new HooklineError(problem.code, problem.detail, { ...details, problem });
  const message = `${url} answered ${status}, and not as Hookline does; check the address and any proxy`;
  return new HooklineError('unexpected_response', message, {
    ...details,
    location: headers.get('location') ?? undefined,
  });
}

function parseProblem(text: string): Problem | undefined {
  try {
    const problem = JSON.parse(text) as Problem;
    return typeof problem.code === 'string' && typeof problem.detail === 'string' ? problem : undefined;
  } catch {
    return undefined;
  }
}

function parseRetryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
