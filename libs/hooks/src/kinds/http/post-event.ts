import { STATUS_CODES } from 'node:http';
import { type EgressError, type EgressResponse, hideCredentials } from '#egress';
import type { Call, DeliveryCall } from '../../kind.js';
import type { Evidence } from '../../outcome.js';
import { signatureHeaders } from '../../signing.js';
import { endpointOf } from './endpoint.js';
import type { HttpConfig } from './http.config.js';
import type { Transformed } from './transform.js';

type HttpCall = Call<HttpConfig> & Partial<Pick<DeliveryCall<HttpConfig>, 'signal' | 'beforeSend'>>;

const MAX_LOCATION_LENGTH = 500;

export function postEvent(call: HttpCall, maxBytes: number, transformed?: Transformed): Promise<EgressResponse> {
  const { config, envelope } = call;
  const { target, headers } = endpointOf(config);
  const body = transformed?.body ?? (config.body === 'data' ? Buffer.from(envelope.event.data.text) : envelope.bytes);
  return call.services.egress.request({
    target,
    method: 'POST',
    headers: {
      'content-type': transformed?.contentType ?? 'application/json',
      ...call.traceHeaders,
      ...(envelope.isDryRun && { 'hookline-dry-run': 'true' }),
      ...headers,
      ...signatureHeaders(envelope.id, body, call.signingKeys, Date.now()),
    },
    body,
    timeoutMs: (transformed ?? call).timeoutMs,
    maxBytes,
    signal: call.signal,
    beforeSend: call.beforeSend,
    // A repeat has the same webhook-id, which receivers must expect anyway.
    resendOnStaleConnection: true,
  });
}

/** The part of a response that came before the failure, if its status did. */
export function partialResponse({ status, headers, body }: EgressError): EgressResponse | undefined {
  return status && headers && body ? { status, headers, body, truncated: true } : undefined;
}

export function isSuccess({ status }: EgressResponse): boolean {
  return status >= 200 && status < 300;
}

export function evidenceOf(call: HttpCall, { status, body, truncated }: EgressResponse): Evidence {
  const { responseBytes } = call.services.limits;
  const cut = (bytes: Buffer): Buffer => (bytes.length > responseBytes ? bytes.subarray(0, responseBytes) : bytes);
  const masked = endpointOf(call.config).mask.apply(cut(body), truncated || body.length > responseBytes);
  return { statusCode: status, response: cut(masked) };
}

/** Says why a response that is not 2xx is a failure. */
export function describeRefusal(call: HttpCall, { status, headers }: EgressResponse): string {
  const answered = `the receiver answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
  if (status < 300 || status >= 400) return answered;
  const [location] = [headers.location].flat();
  if (!location) return `${answered} with no Location`;
  const shown = endpointOf(call.config).mask.apply(Buffer.from(hideCredentials(location), 'latin1'), false);
  const address = shown.toString('utf8', 0, MAX_LOCATION_LENGTH);
  return `${answered} with Location ${address}; redirects are not followed, so give the hook the final URL`;
}
