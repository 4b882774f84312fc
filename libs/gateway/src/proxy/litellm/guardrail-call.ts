import { invalidField, type Json, Problem } from '#contracts';
import { MAX_BLOCKS, stringAt } from '#proxy';
import { decodeHeader } from '../../infra/index.js';
import type { ExchangeFacts } from '../exchange.js';

export interface ToolCall {
  id?: string;
  name: string;
  arguments: string;
}

/** What LiteLLM posts before it calls a model, and again with the answer. */
export interface GuardrailCall {
  isAnswer: boolean;
  /** The same for a request and its answer. An app can choose them, so they go with its LiteLLM key. */
  ids: { call?: string; trace?: string; key?: string };
  /** The texts that LiteLLM can replace, each by its place in this list. */
  texts: string[];
  /** The conversation, as chat completions have it. Answers have none, and nor have routes such as embeddings. */
  messages?: Json;
  tools?: Json;
  toolCalls: ToolCall[];
  facts: ExchangeFacts;
}

const MAX_TEXTS = 50_000;
/** Stands for the value of a header that is not in the guardrail's `extra_headers`. */
const HIDDEN_HEADER = '[present]';
/** The user of LiteLLM's master key, who is nobody in particular. */
const DEFAULT_USER = 'default_user_id';

/** Throws a Problem if a field that holds text has the wrong form. Unknown fields are ignored. */
export function parseGuardrailCall(body: Json): GuardrailCall {
  if (body.kind !== 'object') throw new Problem('invalid_request', 'the body must be a JSON object');
  const type = stringAt(body, 'input_type');
  if (type !== 'request' && type !== 'response') {
    throw invalidField('input_type', 'input_type must be "request" or "response"');
  }
  const isAnswer = type === 'response';
  const most = isAnswer ? MAX_BLOCKS : MAX_TEXTS;
  return {
    isAnswer,
    ids: {
      call: stringAt(body, 'litellm_call_id'),
      trace: stringAt(body, 'litellm_trace_id'),
      key: stringAt(body, 'request_data', 'user_api_key_hash'),
    },
    texts: itemsOf(body, 'texts', most).map(textOf),
    messages: listOf(body, 'structured_messages'),
    tools: listOf(body, 'tools'),
    toolCalls: itemsOf(body, 'tool_calls', most).map(toolCallOf),
    facts: factsOf(body),
  };
}

/** LiteLLM sends null for what it does not have. */
function listOf(body: Json, field: string): Json | undefined {
  const list = body.get(field);
  if (!list || list.kind === 'null') return undefined;
  if (list.kind !== 'array') throw invalidField(field, `${field} must be a list`);
  return list.items(1)?.length ? list : undefined;
}

function itemsOf(body: Json, field: string, most: number): Json[] {
  const items = listOf(body, field)?.items(most + 1) ?? [];
  if (items.length > most) throw new Problem('too_large', `${field} may hold ${most} items`);
  return items;
}

function textOf(text: Json, index: number): string {
  if (text.kind !== 'string') throw invalidField(`texts[${index}]`, `texts[${index}] must be a string`);
  return text.value as string;
}

function toolCallOf(call: Json, index: number): ToolCall {
  const [name, input] = [stringAt(call, 'function', 'name'), stringAt(call, 'function', 'arguments')];
  if (name !== undefined && input !== undefined) return { id: stringAt(call, 'id'), name, arguments: input };
  throw invalidField(`tool_calls[${index}]`, `tool_calls[${index}] must have a function with a name and arguments`);
}

function factsOf(body: Json): ExchangeFacts {
  const chain = appHeader(body, 'x-litellm-session-id');
  const keyUser = stringAt(body, 'request_data', 'user_api_key_user_id');
  return {
    source: 'litellm',
    model: stringAt(body, 'model'),
    sessionKey: appHeader(body, 'Hookline-Session') || (chain ? `litellm:${chain}` : undefined),
    userId:
      appHeader(body, 'Hookline-User') ||
      stringAt(body, 'request_data', 'user_api_key_end_user_id') ||
      (keyUser === DEFAULT_USER ? undefined : keyUser),
    customerId: appHeader(body, 'Hookline-Customer'),
  };
}

/** A header of the app's request to LiteLLM. */
function appHeader(body: Json, name: string): string | undefined {
  const value = stringAt(body, 'request_headers', name.toLowerCase());
  // Going on without it would take the request past the hooks for its user or customer.
  if (value === HIDDEN_HEADER) {
    throw new Problem('invalid_request', `LiteLLM hides the header ${name}; add it to the guardrail's extra_headers`);
  }
  // LiteLLM reads a header's bytes as Latin-1, as Node does.
  return value && decodeHeader(value);
}
