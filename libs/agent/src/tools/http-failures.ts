import { STATUS_CODES } from 'node:http';
import type { EgressError, EgressErrorKind, EgressResponse } from '#egress';
import { ToolError, type ToolErrorKind } from './tool-error.js';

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

export function headerOf({ headers }: EgressResponse, name: string): string {
  return [headers[name]].flat()[0] ?? '';
}
