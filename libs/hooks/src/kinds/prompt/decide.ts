import { isEmptyAnswer, jsonOf, ModelError, textOf } from '#llm';
import { HookSkipped } from '../../chain.js';
import type { Call, Decision } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { consult, excerpt } from './consult.js';
import type { PromptConfig } from './prompt.config.js';
import { answerFrom, verdictForm } from './verdict.js';

export async function decide(call: Call<PromptConfig>): Promise<Decision> {
  const { event } = call.envelope;
  const { answerBytes, jsonDepth, responseBytes } = call.services.limits;
  const deadline = performance.now() + call.timeoutMs;
  let result = await consult(call, verdictForm(event));
  if ('stopReason' in result && isEmptyAnswer(result))
    result = await consult(
      { ...call, timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())) },
      verdictForm(event),
    );
  // It must not open the breaker, or a raised budget would not hold at once.
  if ('refused' in result) throw new HookSkipped(result.refused);
  if (result instanceof ModelError) throw new HookFailure(result.message, { statusCode: result.status });
  const text = textOf(result.message);
  const evidence = { statusCode: 200, response: excerpt(text, responseBytes) };
  try {
    if (Buffer.byteLength(text) > answerBytes)
      throw new HookFailure(`the model's answer is larger than ${answerBytes} bytes`);
    return { ...evidence, answer: answerFrom(jsonOf(result, jsonDepth), event, jsonDepth) };
  } catch (error) {
    throw error instanceof ModelError || error instanceof HookFailure
      ? new HookFailure(error.message, evidence)
      : error;
  }
}
