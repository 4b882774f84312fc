import type { OpenAI } from 'openai';
import type { Draft } from '../draft.js';
import {
  argumentsOf,
  type AssistantMessage,
  type ImagePart,
  textOf,
  type TextPart,
  toolCallsOf,
  type UserMessage,
} from '../messages.js';
import { ModelError } from '../model-error.js';
import { type Provider, sdkOptions } from '../provider.js';
import type { ModelRequest, StopReason } from '../request.js';
import { schemaInstruction } from '../structured.js';

const MAKERS_URL = 'https://api.openai.com/v1';
const FORMAT_REFUSAL = /response.format|json.(?:schema|object|mode)|structured output/i;

const STOP_REASONS = new Map<string, StopReason>([
  ['stop', 'end'],
  ['eos', 'end'],
  ['tool_calls', 'tool_calls'],
  ['function_call', 'tool_calls'],
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

/** A whole message, or a fragment of one. Compatible servers have two names for thinking. */
interface Fragment {
  content?: unknown;
  refusal?: unknown;
  reasoning?: unknown;
  reasoning_content?: unknown;
  tool_calls?: { index?: number; id?: string; function?: { name?: string; arguments?: unknown } }[] | null;
}

export const openaiProvider: Provider = {
  kind: 'openai',
  // Servers cache every prefix unasked, and refuse a limit of zero.
  warmingTokens: 16,
  features: [
    { name: 'json_schema', refusal: FORMAT_REFUSAL, usedBy: (r) => !!r.outputSchema },
    { name: 'json_object', refusal: FORMAT_REFUSAL, usedBy: (r) => !!r.outputSchema },
    { name: 'stream_options', refusal: /stream_options|include_usage/, usedBy: (_, streamed) => streamed },
    { name: 'reasoning_effort', refusal: /reasoning.effort|support thinking/i, usedBy: (r) => !!r.thinking },
    { name: 'max_tokens', refusal: /max_completion_tokens/, usedBy: () => true },
  ],

  async connect(connection, fetcher) {
    const { OpenAI: Sdk } = await import('openai');
    const options = sdkOptions(connection, MAKERS_URL, fetcher);
    const client = new (class extends Sdk {
      constructor() {
        super({ ...options, adminAPIKey: null, organization: null, project: null, webhookSecret: null });
        // No option keeps the SDK from adding OPENAI_CUSTOM_HEADERS to these.
        this._options.defaultHeaders = options.defaultHeaders;
      }

      // The SDK drops a body that does not wrap its fault in `error`, as some compatible servers' do not.
      protected override makeStatusError(
        status: number,
        body: object | undefined,
        message: string | undefined,
        headers: Headers,
      ): InstanceType<typeof Sdk.APIError> {
        return super.makeStatusError(status, { error: body }, message, headers);
      }
    })();
    return {
      async send(request, { draft, signal, without }) {
        // OpenAI has retired the older name, and some compatible servers silently ignore the newer.
        const newer = options.baseURL === MAKERS_URL || without.has('max_tokens');
        const body = {
          ...bodyOf(request, without),
          [newer ? 'max_completion_tokens' : 'max_tokens']: request.maxTokens,
        };
        if (!draft.onDelta) return readCompletion(await client.chat.completions.create(body, { signal }), draft);
        const stream_options = without.has('stream_options') ? undefined : { include_usage: true };
        const chunks = await client.chat.completions.create({ ...body, stream: true, stream_options }, { signal });
        return readStream(chunks, draft);
      },
      // Unless told, the SDK asks for base64, which some compatible servers ignore and others refuse.
      embed: ({ model, texts }, signal) =>
        client.embeddings.create(
          { model, input: texts.map((text) => text.toWellFormed()), encoding_format: 'float' },
          { signal },
        ),
      speak: ({ model, voice, text, format, speed }, signal) =>
        client.audio.speech.create(
          { model, voice, input: text.toWellFormed(), response_format: format, speed },
          { signal },
        ),
      models: async (signal) => (await client.models.list({ signal })).data.map(({ id }) => id),
    };
  },
};

function bodyOf(request: ModelRequest, without: ReadonlySet<string>): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { model, tools = [], outputSchema, thinking } = request;
  const instructions = [...(request.system ?? []), ...(outputSchema ? [schemaInstruction(outputSchema)] : [])];
  const system = instructions.map(({ text }) => text.toWellFormed()).join('\n\n');
  return {
    model,
    messages: [
      ...(system === '' ? [] : [{ role: 'system' as const, content: system }]),
      ...request.messages.flatMap((message) => (message.role === 'user' ? fromUser(message) : fromAssistant(message))),
    ],
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: { name, description, parameters: { ...inputSchema, type: 'object' } },
      })),
    }),
    ...(thinking && !without.has('reasoning_effort') && { reasoning_effort: thinking }),
    ...(outputSchema &&
      !without.has('json_object') && {
        response_format: without.has('json_schema')
          ? { type: 'json_object' }
          : { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema: outputSchema } },
      }),
  };
}

/** A tool's message holds only text, so its images follow in the user's. */
function fromUser({ content }: UserMessage): OpenAI.ChatCompletionMessageParam[] {
  const results = content.filter((part) => part.type === 'tool_result');
  const messages = results.map((result): OpenAI.ChatCompletionMessageParam => ({
    role: 'tool',
    tool_call_id: result.callId,
    content: (result.isError ? 'Error: ' : '') + textOf(result).toWellFormed(),
  }));
  const parts = [
    ...results.flatMap((result) => result.content.filter((part) => part.type === 'image')),
    ...content.filter((part) => part.type !== 'tool_result'),
  ];
  if (parts.length === 0) return messages;
  // Servers of text-only models may take nothing but a string.
  const plain = parts.every((part) => part.type === 'text') && parts.map(({ text }) => text.toWellFormed());
  return [...messages, { role: 'user', content: plain ? plain.join('\n\n') : parts.map(contentPart) }];
}

function contentPart(part: TextPart | ImagePart): OpenAI.ChatCompletionContentPart {
  if (part.type === 'text') return { type: 'text', text: part.text.toWellFormed() };
  const { source } = part;
  const url = 'url' in source ? source.url : `data:${source.mediaType};base64,${source.data}`;
  return { type: 'image_url', image_url: { url } };
}

function fromAssistant(message: AssistantMessage): OpenAI.ChatCompletionMessageParam[] {
  const content = textOf(message).toWellFormed();
  const calls = toolCallsOf(message).map((call) => ({
    id: call.id,
    type: 'function' as const,
    // Servers parse past arguments, and would refuse the conversation for good over their own model's slip.
    function: { name: call.name, arguments: argumentsOf(call) ? call.arguments.toWellFormed() : '{}' },
  }));
  if (calls.length > 0) return [{ role: 'assistant', content: content || null, tool_calls: calls }];
  return content === '' ? [] : [{ role: 'assistant', content }];
}

function readCompletion({ choices: [choice], usage }: OpenAI.ChatCompletion, draft: Draft): void {
  if (!choice) throw new ModelError('bad_response', "the model's answer is empty");
  const message: Fragment = choice.message;
  readText(message, draft);
  for (const call of message.tool_calls ?? []) {
    draft.writeArguments(draft.startCall(call.id, call.function?.name), call.function?.arguments);
  }
  readUsage(usage, draft);
  draft.stopReason = message.refusal ? 'refusal' : (STOP_REASONS.get(choice.finish_reason ?? 'stop') ?? 'unknown');
}

async function readStream(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>, draft: Draft): Promise<void> {
  const open = new Map<number | undefined, { id?: string; index: number }>();
  let refused = false;
  for await (const { choices, usage } of chunks) {
    const choice = choices?.[0];
    const delta: Fragment = choice?.delta ?? {};
    readText(delta, draft);
    refused ||= Boolean(delta.refusal);
    for (const { index, id, function: named } of delta.tool_calls ?? []) {
      let call = open.get(index);
      // Some servers give every call the same index, or none.
      if (!call || (named?.name && id && id !== call.id)) {
        open.set(index, (call = { id, index: draft.startCall(id, named?.name) }));
      }
      draft.writeArguments(call.index, named?.arguments);
    }
    readUsage(usage, draft);
    if (choice?.finish_reason)
      draft.stopReason = refused ? 'refusal' : (STOP_REASONS.get(choice.finish_reason) ?? 'unknown');
  }
}

function readText({ content, refusal, reasoning, reasoning_content }: Fragment, draft: Draft): void {
  draft.write('thinking', reasoning_content ?? reasoning);
  draft.write('text', content || refusal);
}

function readUsage(usage: OpenAI.CompletionUsage | null | undefined, draft: Draft): void {
  if (!usage) return;
  draft.counted = {
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens,
    cacheReadTokens: usage.prompt_tokens_details?.cached_tokens,
  };
}
