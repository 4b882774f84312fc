import { EgressError, type EgressResponse, retryAfterMs } from '#egress';
import type { DeliveryCall } from '../../kind.js';
import { delivered, gone, type Outcome, retry } from '../../outcome.js';
import type { HttpConfig } from './http.config.js';
import { describeRefusal, evidenceOf, isSuccess, partialResponse, postEvent } from './post-event.js';

export async function deliver(call: DeliveryCall<HttpConfig>): Promise<Outcome> {
  try {
    return outcomeOf(call, await postEvent(call, call.services.limits.responseBytes));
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
