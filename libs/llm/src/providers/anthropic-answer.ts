import type { Anthropic } from '@anthropic-ai/sdk';
import { asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { argumentText, type DraftAnswer, readCount } from '../draft-answer.js';
import type { ToolCall } from '../messages.js';
import { readPayloads, unreadableError } from '../payloads.js';
import type { StopReason } from '../request.js';

const STOP_REASONS = new Map<unknown, StopReason>(
  Object.entries({
    end_turn: 'end',
    stop_sequence: 'end',
    tool_use: 'tool_calls',
    pause_turn: 'paused',
    max_tokens: 'max_tokens',
    model_context_window_exceeded: 'context_full',
    refusal: 'refusal',
    schema_enforcement_failed: 'schema_failed',
  } satisfies Record<Anthropic.StopReason, StopReason>),
);

/** Reads an answer of `/v1/messages`, streamed or whole. */
export async function readMessagesAnswer(response: Response, draft: DraftAnswer): Promise<void> {
  /** By the block's index. A call that opens with its input keeps that, unless deltas follow. */
  const calls = new Map<unknown, { call: ToolCall; streamed: string }>();
  let usage: JsonObject = {};
  const count = (given: unknown): void => {
    // Compatible servers repeat as null or zero what they counted at the start.
    const known = Object.entries(asObject(given)).filter(([name, value]) => value || usage[name] == null);
    readUsage((usage = { ...usage, ...Object.fromEntries(known) }), draft);
  };
  const stop = (reason: unknown): void => {
    draft.stopReason = reason ? (STOP_REASONS.get(reason) ?? 'unknown') : (draft.stopReason ?? 'end');
  };
  await readPayloads(response, (event) => {
    const delta = asObject(event.delta);
    if (event.type === 'message_start') {
      count({ ...asObject(asObject(event.message).usage), output_tokens: undefined });
    } else if (event.type === 'content_block_start') {
      const call = startBlock(asObject(event.content_block), draft);
      if (call) calls.set(event.index, { call, streamed: '' });
    } else if (event.type === 'content_block_delta') {
      const open = delta.type === 'input_json_delta' ? calls.get(event.index) : undefined;
      if (!open) readDelta(delta, draft);
      else if ((open.streamed += argumentText(delta.partial_json))) open.call.arguments = open.streamed;
    } else if (event.type === 'message_delta') {
      count(event.usage);
      if (delta.stop_reason) stop(delta.stop_reason);
    } else if (event.type === 'message_stop') {
      stop(undefined);
    } else if (event.type === 'message' || Array.isArray(event.content)) {
      draft.append('text', event.content);
      for (const block of objectsIn(event.content)) startBlock(block, draft);
      count(event.usage);
      stop(event.stop_reason);
    } else return;
    draft.hasStarted = true;
  });
  if (!draft.hasStarted) throw unreadableError(response);
}

/** Other blocks come only from server tools, which are never offered. */
function startBlock(block: JsonObject, draft: DraftAnswer): ToolCall | undefined {
  if (block.type === 'tool_use')
    return draft.addCall({ id: asString(block.id), name: asString(block.name), arguments: argumentText(block.input) });
  if (block.type === 'text') draft.append('text', block.text);
  if (block.type === 'redacted_thinking') draft.content.push({ type: 'redacted_thinking', data: asString(block.data) });
  if (block.type === 'thinking') {
    draft.content.push({ type: 'thinking', text: '', signature: asString(block.signature) });
    draft.append('thinking', block.thinking);
  }
  return undefined;
}

function readDelta(delta: JsonObject, draft: DraftAnswer): void {
  const last = draft.content.at(-1);
  if (delta.type === 'text_delta') draft.append('text', delta.text);
  else if (delta.type === 'thinking_delta') draft.append('thinking', delta.thinking);
  else if (delta.type === 'signature_delta' && last?.type === 'thinking') last.signature = asString(delta.signature);
}

function readUsage(usage: JsonObject, draft: DraftAnswer): void {
  const cacheReadTokens = readCount(usage.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = readCount(usage.cache_creation_input_tokens) ?? 0;
  const inputTokens = (readCount(usage.input_tokens) ?? 0) + cacheReadTokens + cacheWriteTokens;
  draft.reportedUsage = { inputTokens, outputTokens: usage.output_tokens, cacheReadTokens, cacheWriteTokens };
}
