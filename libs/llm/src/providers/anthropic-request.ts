import type { Anthropic } from '@anthropic-ai/sdk';
import {
  type Cacheable,
  type ImagePart,
  type Message,
  parseToolArguments,
  type Part,
  type TextPart,
} from '../messages.js';
import type { FeatureCheck, RequestFeature } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { schemaInstruction } from '../structured.js';

const BAD_SIGNATURE =
  /signature|different conversation|thinking.{0,80}cannot be modified|invalid.{0,9}data.{0,9}redacted/i;

/** The features that Anthropic's models and compatible servers differ in, in the order in which they are dropped. */
export const FEATURES = {
  /** Thinking that a compatible server gave with an empty signature. Some want it back, and some refuse it. */
  unsignedThinking: { rejection: /signature|thinking.{0,40}(?:empty|must contain)/i },
  /** Thinking whose preceding messages have changed. Only some servers reject it. */
  staleThinking: { rejection: BAD_SIGNATURE },
  /** Any thinking at all: a signature is also invalid under another account's key. */
  thinkingSentBack: { rejection: BAD_SIGNATURE, once: true },
  /** Older models refuse to think in a turn whose earlier thinking was dropped. */
  thinkingMidTurn: { rejection: /must start with a thinking block|expected\W+thinking/i, once: true },
  format: { rejection: /output.(?:config|format)|structured output/i },
  cacheMarks: { rejection: /cache_control|prompt caching/i },
  /** The beta that drops stale thinking on the server. */
  blockBinding: { rejection: /block_binding|beta/i },
  /** The same beta, for servers whose error does not name the field that they reject. */
  blockBindingKnown: { kinds: ['invalid_request'], dispensable: true },
  thinking: {
    rejection: /adaptive|effort|thinking\.(?:type|display)|support thinking|output.config/i,
    scope: ({ thinking }) => thinking,
  },
} as const satisfies Record<string, RequestFeature>;

const MAX_CACHE_MARKS = 4;

/** `dropsStale` has the server drop the thinking that it would otherwise refuse. */
export function messagesBody(
  request: ModelRequest,
  dropsStale: boolean,
  canUse: FeatureCheck,
): Anthropic.MessageCreateParamsNonStreaming {
  const { model, maxTokens, outputSchema } = request;
  const format =
    outputSchema && canUse(FEATURES.format) ? { type: 'json_schema' as const, schema: outputSchema } : null;
  const effort =
    request.thinking && canUse(FEATURES.thinking) && canUse(FEATURES.thinkingMidTurn) ? request.thinking : undefined;
  const instructions = [
    ...(request.system ?? []),
    ...(outputSchema && !format ? [schemaInstruction(outputSchema)] : []),
  ];
  const system = instructions.flatMap(textBlocks);
  const messages = toAnthropicMessages(request.messages);
  const tools = (request.tools ?? []).map((tool): Anthropic.Tool => {
    const { name, description, inputSchema } = tool;
    return { name, description, input_schema: { ...inputSchema, type: 'object' }, ...cacheControl(tool) };
  });
  limitCacheMarks([...tools, ...system, ...messages.flatMap(({ content }) => content)], canUse);
  const thinking = {
    type: 'adaptive' as const,
    ...(effort && { display: 'summarized' as const }),
    ...(dropsStale && { block_binding: { prefix_mismatch_behavior: 'drop_block' } }),
  };
  return {
    model,
    max_tokens: maxTokens,
    messages,
    ...(system.length > 0 && { system }),
    ...(tools.length > 0 && { tools }),
    ...((effort || dropsStale) && { thinking }),
    ...((format || effort) && { output_config: { format: format ?? undefined, effort } }),
  };
}

/** The API refuses empty messages, and wants a turn's tool results together at the start of the next. */
function toAnthropicMessages(messages: Message[]): { role: Message['role']; content: Anthropic.ContentBlockParam[] }[] {
  const turns: ReturnType<typeof toAnthropicMessages> = [];
  for (const { role, content: parts } of messages) {
    const content = parts.flatMap(toBlocks);
    const last = turns.at(-1);
    if (last?.role === role) last.content = last.content.concat(content);
    else if (content.length > 0) turns.push({ role, content });
  }
  for (const { content } of turns) {
    content.sort((a, b) => Number(b.type === 'tool_result') - Number(a.type === 'tool_result'));
  }
  return turns;
}

function toBlocks(part: Part): Anthropic.ContentBlockParam[] {
  switch (part.type) {
    case 'text':
      return textBlocks(part);
    case 'image':
      return [imageBlock(part)];
    case 'thinking':
      // With no signature at all, it is another provider's.
      return part.signature === undefined ? [] : [{ type: 'thinking', thinking: part.text, signature: part.signature }];
    case 'provider_data':
      return [];
    case 'redacted_thinking':
      return [{ type: 'redacted_thinking', data: part.data }];
    case 'tool_call':
      return [
        {
          type: 'tool_use',
          id: safeId(part.id),
          name: part.name,
          input: parseToolArguments(part) ?? {},
          ...cacheControl(part),
        },
      ];
    case 'tool_result': {
      const content = part.content
        .map((inner) => ({ ...inner, cache: false }))
        .flatMap<Anthropic.TextBlockParam | Anthropic.ImageBlockParam>((inner) =>
          inner.type === 'text' ? textBlocks(inner) : [imageBlock(inner)],
        );
      if (part.isError && content.length === 0) content.push({ type: 'text', text: 'The tool failed.' });
      return [
        {
          type: 'tool_result',
          tool_use_id: safeId(part.callId),
          content,
          is_error: part.isError,
          ...cacheControl(part),
        },
      ];
    }
  }
}

/** The API refuses blank text and lone surrogates. */
function textBlocks(part: TextPart): Anthropic.TextBlockParam[] {
  return part.text.trim() === '' ? [] : [{ type: 'text', text: part.text.toWellFormed(), ...cacheControl(part) }];
}

function imageBlock(part: ImagePart): Anthropic.ImageBlockParam {
  const { source } = part;
  return {
    type: 'image',
    source:
      'url' in source
        ? { type: 'url', url: source.url }
        : { type: 'base64', media_type: source.mediaType, data: source.data },
    ...cacheControl(part),
  };
}

/** Another provider's ids may hold characters that this one refuses. */
function safeId(id: string): string {
  return /^[\w-]+$/.test(id) ? id : Buffer.from(id).toString('base64url');
}

function cacheControl({ cache }: Cacheable): { cache_control?: Anthropic.CacheControlEphemeral } {
  return cache ? { cache_control: { type: 'ephemeral' } } : {};
}

/** Keeps the first mark, which other conversations share, and the latest ones. */
function limitCacheMarks(blocks: object[], canUse: FeatureCheck): void {
  const marked = blocks.filter((block) => 'cache_control' in block);
  const surplus = marked.length > 0 && canUse(FEATURES.cacheMarks) ? marked.slice(1, 1 - MAX_CACHE_MARKS) : marked;
  for (const block of surplus) delete block.cache_control;
}
