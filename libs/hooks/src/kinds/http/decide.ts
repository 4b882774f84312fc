import { Json } from '#contracts';
import { EgressError, type EgressResponse } from '#egress';
import type { Call, Decision } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import type { HttpConfig } from './http.config.js';
import { describeRefusal, evidenceOf, isSuccess, partialResponse, postEvent } from './post-event.js';
import { transform, type Transformed } from './transform.js';

// Read as Latin-1: an optional byte-order mark, then JSON's white space.
const BLANK = /^(?:\xef\xbb\xbf)?[ \t\r\n]*$/;

export function decide(call: Call<HttpConfig>): Promise<Decision> {
  return call.config.transform === undefined ? answerTo(call) : transformAndAsk(call.config.transform, call);
}

async function transformAndAsk(source: string, call: Call<HttpConfig>): Promise<Decision> {
  const { request, logs } = await transform(source, call);
  if (!request) return { answer: Json.EMPTY_OBJECT, logs };
  try {
    return { ...(await answerTo(call, request)), logs };
  } catch (error) {
    throw error instanceof HookFailure ? new HookFailure(error.message, { ...error.evidence, logs }) : error;
  }
}

async function answerTo(call: Call<HttpConfig>, transformed?: Transformed): Promise<Decision> {
  const { answerBytes, jsonDepth } = call.services.limits;
  const response = await ask(call, answerBytes, transformed);
  const evidence = evidenceOf(call, response);
  if (!isSuccess(response)) throw new HookFailure(describeRefusal(call, response), evidence);
  if (response.truncated) throw new HookFailure(`the answer is larger than ${answerBytes} bytes`, evidence);
  if (BLANK.test(response.body.toString('latin1'))) return { ...evidence, answer: Json.EMPTY_OBJECT };
  try {
    return { ...evidence, answer: Json.parse(response.body, jsonDepth) };
  } catch {
    // The parser's message may quote the body, and this one is shown to whoever posted the event.
    const expected = `JSON in UTF-8, with no key twice and at most ${jsonDepth} levels, or an empty body`;
    throw new HookFailure(`the answer could not be read; it must be ${expected}`, evidence);
  }
}

async function ask(call: Call<HttpConfig>, maxBytes: number, transformed?: Transformed): Promise<EgressResponse> {
  try {
    return await postEvent(call, maxBytes, transformed);
  } catch (error) {
    if (!(error instanceof EgressError)) throw error;
    const response = partialResponse(error);
    throw new HookFailure(error.message, response && evidenceOf(call, response));
  }
}
