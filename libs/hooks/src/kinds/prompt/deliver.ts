import { Json } from '#contracts';
import { type Completion, failureOf, jsonOf, ModelError, textOf } from '#llm';
import type { DeliveryCall } from '../../kind.js';
import { delivered, giveUp, type Outcome, postpone, retry } from '../../outcome.js';
import { consult, excerpt } from './consult.js';
import type { PromptConfig } from './prompt.config.js';

export async function deliver(call: DeliveryCall<PromptConfig>): Promise<Outcome> {
  const { config, envelope } = call;
  const { answerBytes, jsonDepth, responseBytes } = call.services.limits;
  const answer = await consult(call);
  if ('refused' in answer) return postpone(answer.refused, answer.afterMs);
  if (answer instanceof ModelError) {
    const { kind, message, status: statusCode, retryAfterMs: afterMs } = answer;
    // A wrong key or model is retried too: its owner may mend it meanwhile.
    return kind === 'context_too_long' ? giveUp(message, { statusCode }) : retry(message, { statusCode, afterMs });
  }
  const content = textOf(answer.message).trim();
  const evidence = { statusCode: 200, response: excerpt(content, responseBytes) };
  // Asking again would cost as much, and most likely end the same way.
  const failure = failureOf(answer);
  if (failure) return giveUp(failure, evidence);
  if (Buffer.byteLength(content) > answerBytes)
    return giveUp(`the model's answer is larger than ${answerBytes} bytes`, evidence);
  if (content === '') return retry("the model's answer is empty", evidence);
  const structure = structureOf(answer, jsonDepth - 2);
  const data = Json.of({ content, result: structure, eventId: envelope.id });
  return delivered(
    { statusCode: 200, response: Buffer.from(structure?.text ?? content) },
    config.raise === undefined ? undefined : { type: config.raise, data },
  );
}

/** The answer, if it is a JSON object or list. */
function structureOf(answer: Completion, maxDepth: number): Json | undefined {
  try {
    const json = jsonOf(answer, maxDepth);
    return json.kind === 'object' || json.kind === 'array' ? json : undefined;
  } catch (error) {
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}
