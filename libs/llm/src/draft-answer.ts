import { randomUUID } from 'node:crypto';
import { asString, tryParseJson } from '#contracts';
import { type AssistantMessage, parseToolArguments, type ToolCall, toolCallsOf } from './messages.js';
import { cutStreamError, ModelError } from './model-error.js';
import { isDeeperThan } from './payloads.js';
import type { Completion, Delta, ModelRequest, StopReason } from './request.js';
import { estimateTokens, requestTokens, type Usage } from './usage.js';

const MAX_COUNT = 1e9;
/** An answer is stored as JSON, with whatever fields of its own the provider gave it. */
const MAX_DEPTH = 64;
const STREAMED_TYPES = ['thinking', 'text'] as const;
type StreamedType = (typeof STREAMED_TYPES)[number];

/** What has been learned about a server from its answers. */
export interface ServerQuirks {
  /** Its chat template opens the `<think>` tag, so the answer holds only the closing one. */
  opensThinking?: boolean;
  isOllama?: boolean;
}

/** Accumulates an answer as it arrives. The input comes from a server that a tenant chose, so types are checked. */
export class DraftAnswer {
  readonly content: AssistantMessage['content'] = [];
  stopReason?: StopReason;
  /** The usage that the server has reported so far, unchecked. */
  reportedUsage: Partial<Record<keyof Usage, unknown>> = {};
  /** Part of the answer has come, so the call is paid for. */
  hasStarted = false;
  private readonly streamed = { thinking: '', text: '' };
  private callIds?: Set<string>;

  constructor(
    readonly request: ModelRequest,
    readonly quirks: ServerQuirks,
    readonly onDelta?: (delta: Delta) => void,
  ) {}

  /** Streams text to the listener without adding it to `content`. `finish` reconciles the two. */
  stream(type: StreamedType, text: string): void {
    if (text === '') return;
    this.hasStarted = true;
    this.streamed[type] += text;
    this.onDelta?.({ type, text });
  }

  /** Streams text and adds it to `content`, extending the last part if that has the same type. */
  append(type: StreamedType, text: unknown): void {
    if (typeof text !== 'string' || text === '') return;
    const last = this.content.at(-1);
    if (last?.type === type) last.text += text;
    else this.content.push({ type, text });
    this.stream(type, text);
  }

  /** Replaces a missing or repeated id, which some servers give, so that results can be paired with calls. */
  addCall(given: Omit<ToolCall, 'type'>): ToolCall {
    if (given.name === '') throw new ModelError('bad_response', 'the model called a tool without naming it');
    const taken = (this.callIds ??= new Set(
      this.request.messages
        .flatMap((message) => (message.role === 'user' ? [] : toolCallsOf(message)))
        .map(({ id }) => id),
    ));
    const id = given.id.trim() === '' || taken.has(given.id) ? `call_${randomUUID().replaceAll('-', '')}` : given.id;
    taken.add(id);
    const call: ToolCall = { type: 'tool_call', ...given, id };
    this.content.push(call);
    return call;
  }

  usage(): Usage {
    const input = readCount(this.reportedUsage.inputTokens);
    const output = readCount(this.reportedUsage.outputTokens);
    const guessOutput = (): number =>
      Math.max(estimateTokens(this.content), estimateTokens(this.streamed.thinking + this.streamed.text));
    // Servers that do not count often say zero, which no request can be.
    return {
      inputTokens: input || requestTokens(this.request),
      outputTokens: input && output !== undefined ? output : guessOutput(),
      cacheReadTokens: readCount(this.reportedUsage.cacheReadTokens) ?? 0,
      cacheWriteTokens: readCount(this.reportedUsage.cacheWriteTokens) ?? 0,
      ...((!input || output === undefined) && { estimated: true }),
    };
  }

  finish(): Completion {
    if (!this.stopReason) throw cutStreamError();
    if (isDeeperThan(this.content, MAX_DEPTH)) {
      this.content.length = 0;
      throw new ModelError('bad_response', `the model's answer nests more than ${MAX_DEPTH} levels deep`);
    }
    const message: AssistantMessage = { role: 'assistant', content: this.content };
    const calls = toolCallsOf(message);
    for (const call of calls) call.arguments = normalizeArguments(call.arguments);
    if (this.onDelta) this.streamRemainder();
    const usage = this.usage();
    let { stopReason } = this;
    // Some servers say that they stopped when they called tools, and the other way round.
    if (stopReason === 'end' || stopReason === 'tool_calls') stopReason = calls.length > 0 ? 'tool_calls' : 'end';
    if (stopReason === 'max_tokens' && ranOutOfWindow(usage, this.request.maxTokens)) stopReason = 'context_full';
    return { message, stopReason, usage };
  }

  private streamRemainder(): void {
    const whole = { thinking: '', text: '' };
    for (const part of this.content)
      if (part.type === 'text' || part.type === 'thinking') whole[part.type] += part.text;
    if (STREAMED_TYPES.some((type) => !whole[type].startsWith(this.streamed[type]))) {
      this.onDelta?.({ type: 'reset' });
      this.streamed.thinking = this.streamed.text = '';
    }
    for (const type of STREAMED_TYPES) this.stream(type, whole[type].slice(this.streamed[type].length));
  }
}

/** A piece of a call's arguments as text. Some servers send them as an object. */
export function argumentText(given: unknown): string {
  return typeof given === 'string' ? given : given == null ? '' : JSON.stringify(given);
}

/** Normalises the ways of writing "no arguments", and decodes arguments that were encoded twice. */
function normalizeArguments(text: string): string {
  const trimmed = text.trim();
  if (['', 'null', '""', '[]'].includes(trimmed)) return '{}';
  const inner = trimmed.startsWith('"') ? asString(tryParseJson(trimmed)) : '';
  return inner && parseToolArguments({ arguments: inner }) ? inner : text;
}

/** Local servers also report "length" when the window filled up. That shows as a total near a multiple of 256. */
function ranOutOfWindow({ inputTokens, outputTokens, estimated }: Usage, maxTokens: number): boolean {
  if (estimated || outputTokens >= maxTokens) return false;
  return outputTokens === 0 || (inputTokens + outputTokens + 1) % 256 <= 2;
}

export function readCount(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 ? Math.min(Math.ceil(value), MAX_COUNT) : undefined;
}
