import type { AssistantMessage, Cacheable, Message, TextPart } from './messages.js';
import type { Usage } from './usage.js';

export type JsonSchema = Record<string, unknown>;

export interface OfferedTool extends Cacheable {
  name: string;
  description: string;
  /** Of an object. */
  inputSchema: JsonSchema;
}

export interface ModelRequest {
  model: string;
  /** The instructions. */
  system?: TextPart[];
  messages: Message[];
  /** Thinking counts towards it. */
  maxTokens: number;
  tools?: OfferedTool[];
  /** Asks the model to think first, this hard. Unset: the model's default. */
  thinking?: 'low' | 'medium' | 'high';
  /**
   * Asks for JSON of this shape; read it with `parseJsonCompletion`, and check it, since not every server enforces it.
   * Providers want each object closed (`additionalProperties: false`) and all its properties required.
   */
  outputSchema?: JsonSchema;
  /** From the conversation's previous completion. Used to detect a server that silently drops messages. */
  previous?: InputSize;
}

/** A request's input, in tokens: as the server counted it, and by two estimates. */
export interface InputSize {
  counted: number;
  least: number;
  likely: number;
}

/** Tool calls are not streamed. `reset` discards the deltas so far: what looked like the answer was thinking. */
export type Delta = { type: 'text' | 'thinking'; text: string } | { type: 'reset' };

export interface CallOptions {
  /** For the whole call, streaming included. */
  timeoutMs: number;
  /** Aborting it fails the call as `cancelled`. */
  signal?: AbortSignal;
  /** With this the answer is streamed. What it throws ends the call, and comes out unchanged. */
  onDelta?: (delta: Delta) => void;
}

/** Only `end` and `tool_calls` are whole answers. After `paused`, send the message back to have it continued. */
export type StopReason =
  | 'end'
  | 'tool_calls'
  | 'paused'
  | 'max_tokens'
  | 'context_full'
  | 'refusal'
  | 'schema_failed'
  | 'unknown';

export interface Completion {
  message: AssistantMessage;
  stopReason: StopReason;
  usage: Usage;
  /** Set if the server may be one that drops messages; pass it on as the next request's `previous`. */
  inputSize?: InputSize;
}
