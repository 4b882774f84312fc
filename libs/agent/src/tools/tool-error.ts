import { STATUS_CODES } from 'node:http';
import type { EgressError, EgressErrorKind, EgressResponse } from '#egress';

/** The waits before the second and third tries. A failure of any other kind is never tried again. */
export const TOOL_RETRY_DELAYS_MS: Partial<Record<ToolErrorKind, readonly number[]>> = {
  timeout: [1000, 2000],
  rate_limit: [5000, 10_000],
  busy: [2000, 4000],
  other: [500, 500],
  offline: [1000, 2000],
};

export const TOOL_ERROR_KINDS = [
  'timeout',
  'rate_limit',
  'busy',
  'other',
  'not_found',
  'invalid_input',
  /** The tool itself reported a failure, and the same call would fail again. */
  'refused',
  'blocked',
  'interrupted',
  /** The call did not reach its device. */
  'offline',
] as const;
export type ToolErrorKind = (typeof TOOL_ERROR_KINDS)[number];

/** The model reads this error's message, so it must hold no secret. */
export class ToolError extends Error {
  /** The call is known to have changed nothing, so that even a tool with side effects may be tried again. */
  readonly hadNoEffect: boolean;
  /** Whatever its kind, the call is not tried again. */
  readonly isFinal: boolean;

  constructor(
    readonly kind: ToolErrorKind,
    message: string,
    { hadNoEffect = false, isFinal = false } = {},
  ) {
    super(message);
    this.hadNoEffect = hadNoEffect;
    this.isFinal = isFinal;
  }
}

const STATUS_KINDS: Record<number, ToolErrorKind> = {
  404: 'not_found',
  429: 'rate_limit',
  503: 'busy',
  504: 'timeout',
};
const EGRESS_KINDS: Partial<Record<EgressErrorKind, ToolErrorKind>> = {
  timeout: 'timeout',
  'refused-address': 'refused',
  tls: 'refused',
};

/** For a status that is not a success. `detail` must hold no secret. */
export function statusFailure(who: string, status: number, detail = ''): ToolError {
  const answered = `${who} answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
  return new ToolError(
    STATUS_KINDS[status] ?? (status < 500 ? 'refused' : 'other'),
    detail ? `${answered}: ${detail}` : answered,
    // Not 503, which a proxy also gives when the server behind it dies in the middle of a request.
    { hadNoEffect: status === 429 },
  );
}

export function egressFailure({ kind, message, maybeSent }: EgressError): ToolError {
  return new ToolError(EGRESS_KINDS[kind] ?? 'other', message, { hadNoEffect: !maybeSent });
}

export function firstHeader({ headers }: EgressResponse, name: string): string {
  return [headers[name]].flat()[0] ?? '';
}
