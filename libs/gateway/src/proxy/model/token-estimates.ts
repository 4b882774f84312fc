// For reserving tokens from the budget, and for a provider that gives no count.

import type { Json } from '#contracts';
import { findAttachments } from '#hooks';
import { BYTES_PER_TOKEN, estimateTokens, IMAGE_TOKENS, NO_USAGE, type Usage } from '#llm';

const TAIL_BYTES = 500;

export function estimateInput(body: Json): number {
  const attachments = findAttachments(body.text);
  return attachments.reduce((sum, { value }) => sum + IMAGE_TOKENS - estimateTokens(value), estimateTokens(body.text));
}

/** `counted` is what the provider had said before its answer was cut off. */
export function estimateUsage(inputTokens: number, outputLength: number, counted?: Usage): Usage {
  const outputTokens = Math.max(counted?.outputTokens ?? 0, Math.ceil(outputLength / BYTES_PER_TOKEN));
  return { ...NO_USAGE, inputTokens, ...counted, outputTokens, estimated: true };
}

/** The count comes after megabytes of numbers, so only the end is read. */
export function usageOfEmbeddings(answer: Buffer, estimate: number): Usage {
  const tail = answer.toString('latin1', Math.max(0, answer.length - TAIL_BYTES));
  const counted = /"prompt_tokens":\s*(\d{1,12})/.exec(tail)?.[1];
  return counted === undefined ? estimateUsage(estimate, 0) : { ...NO_USAGE, inputTokens: Number(counted) };
}
