import { EgressError, type EgressResponse, retryAfterMs } from '#egress';
import type { DeliveryCall } from '../../kind.js';
import { delivered, gone, HookFailure, type Outcome, retry } from '../../outcome.js';
import { responseOf } from '../../sandbox/scripts.js';
import type { HttpConfig } from './http.config.js';
import { describeRefusal, evidenceOf, isSuccess, partialResponse, postEvent } from './post-event.js';
import { SKIPPED, transform, type Transformed } from './transform.js';

export function deliver(call: DeliveryCall<HttpConfig>): Promise<Outcome> {
  return call.config.transform === undefined ? post(call) : transformAndPost(call.config.transform, call);
}

async function transformAndPost(source: string, call: DeliveryCall<HttpConfig>): Promise<Outcome> {
  try {
    const { request, logs } = await transform(source, call);
    if (request) return { ...(await post(call, request)), logs, transformed: request };
    return delivered({ logs, response: responseOf({ note: SKIPPED, logs }, call.services) });
  } catch (error) {
    if (!(error instanceof HookFailure)) throw error;
    const { logs = [] } = error.evidence;
    return retry(error.message, { logs, response: responseOf({ logs }, call.services) });
  }
}

async function post(call: DeliveryCall<HttpConfig>, transformed?: Transformed): Promise<Outcome> {
  try {
    return outcomeOf(call, await postEvent(call, call.services.limits.responseBytes, transformed));
  } catch (error) {
    if (!(error instanceof EgressError)) throw error;
    // The status is the receiver's word; what became of the body does not change it.
    const response = partialResponse(error);
    return response ? outcomeOf(call, response) : retry(error.message, { uncertain: error.maybeSent });
  }
}

function outcomeOf(call: DeliveryCall<HttpConfig>, response: EgressResponse): Outcome {
  const evidence = evidenceOf(call, response);
  if (isSuccess(response)) return delivered(evidence);
  const error = describeRefusal(call, response);
  if (response.status === 410) return gone(error, evidence);
  return retry(error, { ...evidence, afterMs: retryAfterMs(response.headers['retry-after'], Date.now()) });
}
