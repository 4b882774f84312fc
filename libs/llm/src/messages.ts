// Messages are plain JSON: they can be stored, and sent again to either provider.

import { isObject, tryParseJson } from '#contracts';

export interface Cacheable {
  /** Asks the provider to cache the request up to and including this. */
  cache?: boolean;
}

export interface TextPart extends Cacheable {
  type: 'text';
  text: string;
}

export interface ImagePart extends Cacheable {
  type: 'image';
  /** The provider fetches a URL itself. `data` is base64. */
  source: { url: string } | { mediaType: 'image/jpeg' | 'image/png' | 'image/gif' | 'image/webp'; data: string };
}

interface BoundToPrefix {
  /** A hash of all that preceded the block in its request. Claude accepts the block back only after the same. */
  prefix?: string;
}

export interface Thinking extends BoundToPrefix {
  type: 'thinking';
  text: string;
  /** Set, though perhaps empty, if it came from Anthropic's API. Signed text must go back exactly as it came. */
  signature?: string;
  /** The field of a chat completion that held it, or the tag, such as `<think>`, that marked it in the text. */
  field?: string;
}

export type ThinkingPart = Thinking | ({ type: 'redacted_thinking'; data: string } & BoundToPrefix);

/** What a provider wants back with its turn, such as encrypted reasoning. Nobody else is ever shown it. */
export interface ProviderData {
  type: 'provider_data';
  /** `chat`: fields of the message. `responses`: an item of the output. */
  api: 'chat' | 'responses';
  fields: Record<string, unknown>;
}

export interface ToolCall extends Cacheable {
  type: 'tool_call';
  id: string;
  name: string;
  /** As the model wrote them, so perhaps not JSON. */
  arguments: string;
  /** The provider's own fields, such as Gemini's signature, which go back with the call. */
  providerFields?: Record<string, unknown>;
}

export interface ToolResult extends Cacheable {
  type: 'tool_result';
  callId: string;
  content: (TextPart | ImagePart)[];
  isError?: boolean;
}

export interface UserMessage {
  role: 'user';
  /** After tool calls, it must hold a result for each. */
  content: (TextPart | ImagePart | ToolResult)[];
}

export interface AssistantMessage {
  role: 'assistant';
  content: (TextPart | ThinkingPart | ToolCall | ProviderData)[];
}

export type Message = UserMessage | AssistantMessage;
export type Part = Message['content'][number];

export function userText(text: string): UserMessage {
  return { role: 'user', content: [{ type: 'text', text }] };
}

export function joinTextParts({ content }: { content: readonly Part[] }): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function toolCallsOf({ content }: AssistantMessage): ToolCall[] {
  return content.filter((part) => part.type === 'tool_call');
}

/** Undefined unless the arguments are a JSON object. */
export function parseToolArguments(call: Pick<ToolCall, 'arguments'>): object | undefined {
  const value = tryParseJson(call.arguments);
  return isObject(value) ? value : undefined;
}

/** Made when first needed, since it loads the calendar data. */
let calendar: { format: Intl.DateTimeFormat; zone: string } | undefined;

/**
 * Tells a model the day, in this process's time zone. It belongs at the end of the instructions, after their cache
 * mark. It has no time of day, since all that follows a change is lost to the provider's cache.
 */
export function dateNote(at: Date): TextPart {
  if (!calendar) {
    const format = new Intl.DateTimeFormat('en-US', { dateStyle: 'full' });
    calendar = { format, zone: format.resolvedOptions().timeZone ?? 'UTC' };
  }
  const iso = new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return { type: 'text', text: `Today is ${calendar.format.format(at)} (${iso}, time zone ${calendar.zone}).` };
}
