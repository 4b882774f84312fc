// The three formats that the model proxy speaks, each as its official client sends and reads it.

import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect } from 'vitest';
import type { Protocol } from './model-stand-in.js';

export interface ToolCall {
  id: string;
  name: string;
  input: any;
}

/** An answer, in the same terms for every format. */
export interface Answer {
  text: string;
  thinking: string;
  calls: ToolCall[];
  /** Whether the answer says that the model stopped for tools to be run. */
  wantsTools: boolean;
  usage: { input?: number; output?: number };
  /** What an app appends to its history. */
  items: any[];
  id: string;
}

export interface Prompt {
  model: string;
  items: any[];
  system?: string;
  tools?: { name: string; description?: string; schema?: object }[];
}

export interface Sending {
  client: { baseURL: string; apiKey: string; maxRetries: number; fetch: typeof fetch };
  request: { signal?: AbortSignal; headers?: Record<string, string> };
  stream: boolean;
}

export interface Format {
  name: string;
  kind: Protocol;
  /** Under the base URL. */
  path: string;
  /** The field of a request that holds its history. */
  list: 'messages' | 'input';
  /** The fields with which a stream reports its tokens. */
  withUsage?: object;
  text(text: string): object;
  image(base64: string): object;
  calls(calls: ToolCall[]): object[];
  results(results: { id: string; output: string }[]): object[];
  body(prompt: Prompt): Record<string, any>;
  send(body: any, sending: Sending): Promise<Answer>;
  error(message: unknown): object;
}

const NO_INPUT = { type: 'object', properties: {} };

const joined = (parts: any[], field: string) => parts.map((part) => part[field] ?? '').join('');
const openaiError = (message: unknown) => ({ error: { message, type: expect.any(String) } });

/** An app that shows the deltas must see what one that waits for the end sees. */
function agreeing(answer: Answer, deltas: { text: string; thinking: string }, stream: boolean) {
  if (stream) expect(deltas, 'the deltas, joined').toEqual({ text: answer.text, thinking: answer.thinking });
  return answer;
}

export const CHAT: Format = {
  name: 'chat completions',
  kind: 'openai',
  path: '/chat/completions',
  list: 'messages',
  withUsage: { stream_options: { include_usage: true } },
  text: (text) => ({ type: 'text', text }),
  image: (base64) => ({ type: 'image_url', image_url: { url: `data:image/png;base64,${base64}` } }),
  calls: (calls) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: calls.map(({ id, name, input }) => ({
        id,
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
      })),
    },
  ],
  results: (results) => results.map(({ id, output }) => ({ role: 'tool', tool_call_id: id, content: output })),
  body: ({ model, items, system, tools }) => ({
    model,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...items],
    tools: tools?.map(({ schema = NO_INPUT, ...tool }) => ({
      type: 'function',
      function: { ...tool, parameters: schema },
    })),
  }),
  async send(body, { client, request, stream }) {
    const { completions } = new OpenAI(client).chat;
    const deltas: any[] = [];
    const { id, choices, usage } = stream
      ? await completions
          .stream(body, request)
          .on('chunk', (chunk) => deltas.push(...chunk.choices.map(({ delta }) => delta)))
          .finalChatCompletion()
      : await completions.create(body, request);
    const message: any = choices[0]!.message;
    // The client does not know this field, and keeps only its last piece.
    if (stream) message.reasoning_content = joined(deltas, 'reasoning_content') || undefined;
    return {
      id,
      text: message.content ?? '',
      thinking: message.reasoning_content ?? '',
      calls: (message.tool_calls ?? []).map((call: any) => ({
        id: call.id,
        name: call.function.name,
        input: JSON.parse(call.function.arguments),
      })),
      wantsTools: choices[0]!.finish_reason === 'tool_calls',
      usage: { input: usage?.prompt_tokens, output: usage?.completion_tokens },
      items: [message],
    };
  },
  error: openaiError,
};

export const RESPONSES: Format = {
  name: 'Responses',
  kind: 'openai',
  path: '/responses',
  list: 'input',
  text: (text) => ({ type: 'input_text', text }),
  image: (base64) => ({ type: 'input_image', image_url: `data:image/png;base64,${base64}` }),
  calls: (calls) =>
    calls.map(({ id, name, input }) => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    })),
  results: (results) => results.map(({ id, output }) => ({ type: 'function_call_output', call_id: id, output })),
  body: ({ model, items, system, tools }) => ({
    model,
    instructions: system,
    input: items,
    reasoning: { summary: 'auto' },
    tools: tools?.map(({ schema = NO_INPUT, ...tool }) => ({ type: 'function', ...tool, parameters: schema })),
  }),
  async send(body, { client, request, stream }) {
    const { responses } = new OpenAI(client);
    const deltas = { text: '', thinking: '' };
    const response = stream
      ? await responses
          .stream(body, request)
          .on('response.output_text.delta', ({ delta }) => (deltas.text += delta))
          .on('response.reasoning_summary_text.delta', ({ delta }) => (deltas.thinking += delta))
          .finalResponse()
      : await responses.create(body, request);
    // The client takes a stream that fails, or just stops, for an answer.
    if (response.status !== 'completed') throw new Error(response.error?.message ?? `it is ${response.status}`);
    const items: any[] = response.output;
    const ofType = (type: string) => items.filter((item) => item.type === type);
    const partsOf = (type: string, field: string) => ofType(type).flatMap((item) => item[field]);
    const calls = ofType('function_call').map((call) => ({
      id: call.call_id,
      name: call.name,
      input: JSON.parse(call.arguments),
    }));
    const answer = {
      id: response.id,
      text: joined(partsOf('message', 'content'), 'text'),
      thinking: joined(partsOf('reasoning', 'summary'), 'text'),
      calls,
      wantsTools: calls.length > 0,
      usage: { input: response.usage?.input_tokens, output: response.usage?.output_tokens },
      items,
    };
    return agreeing(answer, deltas, stream);
  },
  error: openaiError,
};

export const MESSAGES: Format = {
  name: 'Messages',
  kind: 'anthropic',
  path: '/v1/messages',
  list: 'messages',
  text: (text) => ({ type: 'text', text }),
  image: (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }),
  calls: (calls) => [{ role: 'assistant', content: calls.map((call) => ({ type: 'tool_use', ...call })) }],
  results: (results) => [
    {
      role: 'user',
      content: results.map(({ id, output }) => ({ type: 'tool_result', tool_use_id: id, content: output })),
    },
  ],
  body: ({ model, items, system, tools }) => ({
    model,
    max_tokens: 1024,
    system,
    messages: items,
    tools: tools?.map(({ schema = NO_INPUT, ...tool }) => ({ ...tool, input_schema: schema })),
  }),
  async send(body, { client, request, stream }) {
    const { messages } = new Anthropic({ ...client, authToken: null });
    const deltas = { text: '', thinking: '' };
    const message = stream
      ? await messages
          .stream(body, request)
          .on('text', (delta) => (deltas.text += delta))
          .on('thinking', (delta) => (deltas.thinking += delta))
          .finalMessage()
      : await messages.create(body, request);
    const blocks: any[] = message.content;
    const answer = {
      id: message.id,
      text: joined(blocks, 'text'),
      thinking: joined(blocks, 'thinking'),
      calls: blocks.filter(({ type }) => type === 'tool_use').map(({ id, name, input }) => ({ id, name, input })),
      wantsTools: message.stop_reason === 'tool_use',
      usage: { input: message.usage.input_tokens, output: message.usage.output_tokens },
      items: [{ role: 'assistant', content: blocks }],
    };
    return agreeing(answer, deltas, stream);
  },
  error: (message) => ({ type: 'error', error: { type: expect.any(String), message } }),
};

export const FORMATS = [CHAT, RESPONSES, MESSAGES];

export interface Variant {
  title: string;
  format: Format;
  stream: boolean;
}

export const VARIANTS: Variant[] = FORMATS.flatMap((format) => [
  { title: format.name, format, stream: false },
  { title: `${format.name}, streamed`, format, stream: true },
]);
