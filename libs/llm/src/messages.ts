// Messages are plain JSON: they can be stored, and sent again to either provider.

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

/** Must go back exactly as it came: the provider checks its signature. */
export type ThinkingPart =
  | { type: 'thinking'; text: string; signature?: string }
  | { type: 'redacted_thinking'; data: string };

export interface ToolCall extends Cacheable {
  type: 'tool_call';
  id: string;
  name: string;
  /** As the model wrote them, so perhaps not JSON. */
  arguments: string;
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
  content: (TextPart | ThinkingPart | ToolCall)[];
}

export type Message = UserMessage | AssistantMessage;
export type Part = Message['content'][number];

export function userText(text: string): UserMessage {
  return { role: 'user', content: [{ type: 'text', text }] };
}

export function textOf({ content }: { content: readonly Part[] }): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function toolCallsOf({ content }: AssistantMessage): ToolCall[] {
  return content.filter((part) => part.type === 'tool_call');
}

/** Undefined unless the arguments are a JSON object. */
export function argumentsOf(call: ToolCall): object | undefined {
  try {
    const value: unknown = JSON.parse(call.arguments);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
