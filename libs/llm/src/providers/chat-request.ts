import type { OpenAI } from 'openai';
import type { JsonObject } from '#contracts';
import {
  type AssistantMessage,
  type ImagePart,
  parseToolArguments,
  joinTextParts,
  type TextPart,
  type ToolCall,
  toolCallsOf,
  type ToolResult,
  type UserMessage,
} from '../messages.js';
import type { FeatureCheck } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { schemaInstruction } from '../structured.js';
import { FEATURES } from './openai-features.js';

type ChatMessage = OpenAI.ChatCompletionMessageParam;

const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

/** The body for `/chat/completions`, without its limit of tokens. */
export function chatBody(request: ModelRequest, canUse: FeatureCheck): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { model, tools = [], outputSchema, thinking } = request;
  const system = systemPrompt(request);
  const hasSystem = system !== '' && canUse(FEATURES.systemRole);
  const messages = request.messages.flatMap((message, index): ChatMessage[] => {
    if (message.role === 'assistant') return fromAssistant(message, canUse);
    const opening: TextPart[] = index === 0 && system !== '' && !hasSystem ? [{ type: 'text', text: system }] : [];
    return fromUser({ role: 'user', content: [...opening, ...message.content] }, canUse);
  });
  return {
    model,
    messages: hasSystem ? [{ role: 'system', content: system }, ...messages] : messages,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: { name, description, parameters: { ...inputSchema, type: 'object' } },
      })),
    }),
    ...(thinking && canUse(FEATURES.reasoningEffort) && { reasoning_effort: thinking }),
    ...(outputSchema &&
      canUse(FEATURES.jsonObject) && {
        response_format: canUse(FEATURES.jsonSchema)
          ? { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema: outputSchema } }
          : { type: 'json_object' },
      }),
  };
}

export function systemPrompt({ system = [], outputSchema }: ModelRequest): string {
  const parts = outputSchema ? [...system, schemaInstruction(outputSchema)] : system;
  return parts.map(({ text }) => text.toWellFormed()).join('\n\n');
}

/** A tool's result holds only text, so its images follow with the user's own parts. */
export function splitResults({ content }: UserMessage): { results: ToolResult[]; parts: (TextPart | ImagePart)[] } {
  const results = content.filter((part) => part.type === 'tool_result');
  const images = results.flatMap((result) => result.content.filter((part) => part.type === 'image'));
  return { results, parts: [...images, ...content.filter((part) => part.type !== 'tool_result')] };
}

export function resultText(result: ToolResult): string {
  return (result.isError ? 'Error: ' : '') + joinTextParts(result).toWellFormed();
}

export function imageUrl({ source }: ImagePart): string {
  return 'url' in source ? source.url : `data:${source.mediaType};base64,${source.data}`;
}

/** Servers parse past arguments, so one invalid call by the model would fail every later request. */
export function validArguments(call: ToolCall): string {
  return parseToolArguments(call) ? call.arguments.toWellFormed() : '{}';
}

function fromUser(message: UserMessage, canUse: FeatureCheck): ChatMessage[] {
  const { results, parts } = splitResults(message);
  const messages = results.map((result): ChatMessage => ({
    role: 'tool',
    tool_call_id: result.callId,
    content: resultText(result),
  }));
  if (parts.length === 0) return messages;
  if (results.length > 0 && !canUse(FEATURES.userAfterTool))
    messages.push({ role: 'assistant', content: 'I have the results.' });
  // Servers of text-only models may take nothing but a string.
  const plain = parts.every((part) => part.type === 'text') && parts.map(({ text }) => text.toWellFormed());
  return [...messages, { role: 'user', content: plain ? plain.join('\n\n') : parts.map(contentPart) }];
}

function contentPart(part: TextPart | ImagePart): OpenAI.ChatCompletionContentPart {
  return part.type === 'text'
    ? { type: 'text', text: part.text.toWellFormed() }
    : { type: 'image_url', image_url: { url: imageUrl(part) } };
}

function fromAssistant(message: AssistantMessage, canUse: FeatureCheck): ChatMessage[] {
  const given = toolCallsOf(message);
  const text = joinTextParts(message).toWellFormed();
  if (given.length === 0 && text === '') return [];
  const own = ownFields(message, canUse);
  if (given.length === 0) return [{ role: 'assistant', content: text, ...own }];
  const calls = given.map((call, index) => ({
    // Gemini signs the first call of a turn.
    ...(index === 0 && !canUse(FEATURES.unsignedCalls) && UNSIGNED),
    ...(call.providerFields && sendsProviderFields(canUse) && call.providerFields),
    id: call.id,
    type: 'function' as const,
    function: { name: call.name, arguments: validArguments(call) },
  }));
  const content = taggedThinking(message) + text || (canUse(FEATURES.nullContent) ? null : '');
  return [{ role: 'assistant', content, ...own, tool_calls: calls }];
}

/** The thinking goes back in the field that it came in, with whatever else the provider put on the message. */
function ownFields({ content }: AssistantMessage, canUse: FeatureCheck): JsonObject {
  const fields: JsonObject = {};
  const thoughts = content.filter((part) => part.type === 'thinking');
  for (const part of content)
    if (part.type === 'provider_data' && part.api === 'chat' && sendsProviderFields(canUse))
      Object.assign(fields, part.fields);
  for (const { field, text } of thoughts)
    if (field && !field.startsWith('<') && canUse(FEATURES.thinkingSentBack)) fields[field] = text.toWellFormed();
  if (!('reasoning_content' in fields) && !canUse(FEATURES.turnsWithoutReasoning))
    // Kimi takes an empty one for none.
    fields.reasoning_content = thoughts.map(({ text }) => text.toWellFormed()).join('') || ' ';
  return fields;
}

function sendsProviderFields(canUse: FeatureCheck): boolean {
  return canUse(FEATURES.providerFields) && canUse(FEATURES.signedReasoning);
}

/** Models that think in their text between tool calls, as MiniMax's do, go on from there. */
function taggedThinking({ content }: AssistantMessage): string {
  return content
    .map((part) =>
      part.type === 'thinking' && part.field?.startsWith('<')
        ? `${part.field}${part.text.toWellFormed()}</${part.field.slice(1)}\n\n`
        : '',
    )
    .join('');
}
