import type { Anthropic } from '@anthropic-ai/sdk';
import { countOf, type Draft } from '../draft.js';
import { argumentsOf, type Cacheable, type ImagePart, type Message, type Part, type TextPart } from '../messages.js';
import { type Provider, type SdkOptions, sdkOptions } from '../provider.js';
import type { ModelRequest, StopReason } from '../request.js';
import { schemaInstruction } from '../structured.js';

const MAX_CACHE_MARKS = 4;

const STOP_REASONS = new Map<string | null, StopReason>(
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

export const anthropicProvider: Provider = {
  kind: 'anthropic',
  warmingTokens: 0,
  features: [
    { name: 'format', refusal: /output.(?:config|format)|structured output/i, usedBy: (r) => !!r.outputSchema },
    { name: 'thinking', refusal: /adaptive|effort/i, usedBy: (r) => !!r.thinking },
  ],

  async connect(connection, fetcher) {
    const { Anthropic: Sdk } = await import('@anthropic-ai/sdk');
    const options = sdkOptions(connection, 'https://api.anthropic.com', fetcher);
    const client = new Sdk({ ...options, authToken: null, webhookKey: null, openTelemetry: false });
    // No option keeps the SDK from adding ANTHROPIC_CUSTOM_HEADERS to these.
    (client as unknown as { _options: SdkOptions })._options.defaultHeaders = options.defaultHeaders;
    return {
      async send(request, { draft, signal, without }) {
        const body = bodyOf(request, without);
        if (!draft.onDelta) return readMessage(await client.messages.create(body, { signal }), draft);
        return readStream(await client.messages.create({ ...body, stream: true }, { signal }), draft);
      },
      models: async (signal) => (await client.models.list({ limit: 1000 }, { signal })).data.map(({ id }) => id),
    };
  },
};

function bodyOf(request: ModelRequest, without: ReadonlySet<string>): Anthropic.MessageCreateParamsNonStreaming {
  const { model, maxTokens, outputSchema } = request;
  const format = outputSchema && !without.has('format') ? { type: 'json_schema' as const, schema: outputSchema } : null;
  const effort = without.has('thinking') ? undefined : request.thinking;
  const instructions = [
    ...(request.system ?? []),
    ...(outputSchema && !format ? [schemaInstruction(outputSchema)] : []),
  ];
  const system = instructions.flatMap(textBlocks);
  const messages = messagesOf(request.messages);
  const tools = (request.tools ?? []).map((tool): Anthropic.Tool => {
    const { name, description, inputSchema } = tool;
    return { name, description, input_schema: { ...inputSchema, type: 'object' }, ...markOf(tool) };
  });
  limitMarks([...tools, ...system, ...messages.flatMap(({ content }) => content)]);
  return {
    model,
    max_tokens: maxTokens,
    messages,
    ...(system.length > 0 && { system }),
    ...(tools.length > 0 && { tools }),
    ...(effort && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...((format || effort) && { output_config: { format: format ?? undefined, effort } }),
  };
}

/** The API refuses empty messages, and wants a turn's tool results together at the start of the next. */
function messagesOf(messages: Message[]): { role: Message['role']; content: Anthropic.ContentBlockParam[] }[] {
  const turns: ReturnType<typeof messagesOf> = [];
  for (const { role, content: parts } of messages) {
    const content = parts.flatMap(blocksOf);
    const last = turns.at(-1);
    if (last?.role === role) last.content = last.content.concat(content);
    else if (content.length > 0) turns.push({ role, content });
  }
  for (const { content } of turns) {
    content.sort((a, b) => Number(b.type === 'tool_result') - Number(a.type === 'tool_result'));
  }
  return turns;
}

function blocksOf(part: Part): Anthropic.ContentBlockParam[] {
  switch (part.type) {
    case 'text':
      return textBlocks(part);
    case 'image':
      return [imageBlock(part)];
    case 'thinking':
      // Unsigned thinking is another provider's.
      return part.signature ? [{ type: 'thinking', thinking: part.text, signature: part.signature }] : [];
    case 'redacted_thinking':
      return [{ type: 'redacted_thinking', data: part.data }];
    case 'tool_call':
      return [
        { type: 'tool_use', id: safeId(part.id), name: part.name, input: argumentsOf(part) ?? {}, ...markOf(part) },
      ];
    case 'tool_result': {
      const content = part.content
        .map((inner) => ({ ...inner, cache: false }))
        .flatMap<Anthropic.TextBlockParam | Anthropic.ImageBlockParam>((inner) =>
          inner.type === 'text' ? textBlocks(inner) : [imageBlock(inner)],
        );
      if (part.isError && content.length === 0) content.push({ type: 'text', text: 'The tool failed.' });
      return [
        { type: 'tool_result', tool_use_id: safeId(part.callId), content, is_error: part.isError, ...markOf(part) },
      ];
    }
  }
}

/** The API refuses blank text and lone surrogates. */
function textBlocks(part: TextPart): Anthropic.TextBlockParam[] {
  return part.text.trim() === '' ? [] : [{ type: 'text', text: part.text.toWellFormed(), ...markOf(part) }];
}

function imageBlock(part: ImagePart): Anthropic.ImageBlockParam {
  const { source } = part;
  return {
    type: 'image',
    source:
      'url' in source
        ? { type: 'url', url: source.url }
        : { type: 'base64', media_type: source.mediaType, data: source.data },
    ...markOf(part),
  };
}

/** Another provider's ids may hold characters that this one refuses. */
function safeId(id: string): string {
  return /^[\w-]+$/.test(id) ? id : Buffer.from(id).toString('base64url');
}

function markOf({ cache }: Cacheable): { cache_control?: Anthropic.CacheControlEphemeral } {
  return cache ? { cache_control: { type: 'ephemeral' } } : {};
}

/** Keeps the first mark, which other conversations share, and the latest ones. */
function limitMarks(blocks: object[]): void {
  const marked = blocks.filter((block) => 'cache_control' in block);
  for (const block of marked.slice(1, 1 - MAX_CACHE_MARKS)) delete block.cache_control;
}

function readMessage(message: Anthropic.Message, draft: Draft): void {
  for (const block of message.content) {
    const call = startBlock(block, draft);
    if (block.type === 'tool_use') draft.writeArguments(call, block.input);
  }
  readUsage(message.usage, draft);
  draft.stopReason = STOP_REASONS.get(message.stop_reason) ?? 'unknown';
}

async function readStream(events: AsyncIterable<Anthropic.RawMessageStreamEvent>, draft: Draft): Promise<void> {
  const calls = new Map<number, number>();
  let usage: Partial<Anthropic.MessageDeltaUsage> | undefined;
  for await (const event of events) {
    if (event.type === 'message_start') {
      usage = { ...event.message.usage, output_tokens: undefined };
      readUsage(usage, draft);
    } else if (event.type === 'content_block_start') {
      calls.set(event.index, startBlock(event.content_block, draft));
    } else if (event.type === 'content_block_delta') {
      readDelta(event.delta, calls.get(event.index) ?? -1, draft);
    } else if (event.type === 'message_delta') {
      const totals = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      usage = { ...usage, ...Object.fromEntries(totals) };
      readUsage(usage, draft);
      if (event.delta.stop_reason) draft.stopReason = STOP_REASONS.get(event.delta.stop_reason) ?? 'unknown';
    }
  }
}

/** Returns the index of a tool call, or -1. Other blocks come only from server tools, which are never offered. */
function startBlock(block: Anthropic.ContentBlock, draft: Draft): number {
  if (block.type === 'tool_use') return draft.startCall(block.id, block.name);
  if (block.type === 'text') draft.write('text', block.text);
  if (block.type === 'redacted_thinking') draft.content.push({ type: 'redacted_thinking', data: String(block.data) });
  if (block.type === 'thinking') {
    draft.content.push({ type: 'thinking', text: '', signature: String(block.signature ?? '') });
    draft.write('thinking', block.thinking);
  }
  return -1;
}

function readDelta(delta: Anthropic.RawContentBlockDelta, call: number, draft: Draft): void {
  const last = draft.content.at(-1);
  if (delta.type === 'text_delta') draft.write('text', delta.text);
  else if (delta.type === 'thinking_delta') draft.write('thinking', delta.thinking);
  else if (delta.type === 'input_json_delta') draft.writeArguments(call, delta.partial_json);
  else if (delta.type === 'signature_delta' && last?.type === 'thinking') last.signature = String(delta.signature);
}

function readUsage(usage: Partial<Anthropic.MessageDeltaUsage> | undefined, draft: Draft): void {
  const cacheReadTokens = countOf(usage?.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = countOf(usage?.cache_creation_input_tokens) ?? 0;
  const inputTokens = (countOf(usage?.input_tokens) ?? 0) + cacheReadTokens + cacheWriteTokens;
  draft.counted = { inputTokens, outputTokens: usage?.output_tokens, cacheReadTokens, cacheWriteTokens };
}
