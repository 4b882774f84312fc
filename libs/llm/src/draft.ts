import { randomUUID } from 'node:crypto';
import type { AssistantMessage, ToolCall } from './messages.js';
import { ModelError } from './model-error.js';
import type { Completion, Delta, ModelRequest, StopReason } from './request.js';
import { estimateTokens, type Usage } from './usage.js';

const MAX_COUNT = 1e9;

/** An answer as it arrives. What goes in comes from a server that a tenant chose, so its types are checked. */
export class Draft {
  readonly content: AssistantMessage['content'] = [];
  stopReason?: StopReason;
  /** As the server has counted so far. */
  counted: Partial<Record<keyof Usage, unknown>> = {};
  private readonly calls: ToolCall[] = [];

  constructor(
    private readonly request: ModelRequest,
    readonly onDelta?: (delta: Delta) => void,
  ) {}

  get begun(): boolean {
    return this.content.length > 0 || this.counted.inputTokens !== undefined;
  }

  /** Continues the last part, if that is of this type. */
  write(type: 'text' | 'thinking', text: unknown): void {
    if (typeof text !== 'string' || text === '') return;
    const last = this.content.at(-1);
    if (last?.type === type) last.text += text;
    else this.content.push({ type, text });
    this.onDelta?.({ type, text });
  }

  /** Returns the call's index. Some servers give no id, or one id twice, and results could not be paired. */
  startCall(givenId: unknown, name: unknown): number {
    if (typeof name !== 'string') throw new ModelError('bad_response', 'the model called a tool without naming it');
    const usable = typeof givenId === 'string' && givenId !== '' && !this.calls.some(({ id }) => id === givenId);
    const id = usable ? givenId : `call_${randomUUID().replaceAll('-', '')}`;
    const call: ToolCall = { type: 'tool_call', id, name, arguments: '' };
    this.content.push(call);
    const index = this.calls.push(call) - 1;
    this.onDelta?.({ type: 'tool_call', index, id, name });
    return index;
  }

  writeArguments(index: number, fragment: unknown): void {
    const call = this.calls[index];
    if (!call || fragment == null || fragment === '') return;
    const text = typeof fragment === 'string' ? fragment : JSON.stringify(fragment);
    call.arguments += text;
    this.onDelta?.({ type: 'tool_arguments', index, text });
  }

  usage(): Usage {
    const { system = [], messages, tools } = this.request;
    const input = countOf(this.counted.inputTokens);
    const output = countOf(this.counted.outputTokens);
    const guessInput = (): number =>
      estimateTokens([...system, ...messages.flatMap(({ content }) => [...content])]) +
      (tools ? estimateTokens(JSON.stringify(tools)) : 0);
    // Servers that do not count often say zero, which no request can be.
    return {
      inputTokens: input || guessInput(),
      outputTokens: input && output !== undefined ? output : estimateTokens(this.content),
      cacheReadTokens: countOf(this.counted.cacheReadTokens) ?? 0,
      cacheWriteTokens: countOf(this.counted.cacheWriteTokens) ?? 0,
      ...((!input || output === undefined) && { estimated: true }),
    };
  }

  finish(): Completion {
    if (!this.stopReason) throw new ModelError('cut_stream', "the model's answer broke off before its end");
    for (const call of this.calls) if (call.arguments.trim() === '') call.arguments = '{}';
    // Some servers say that they stopped when they called tools, and the other way round.
    const whole = this.stopReason === 'end' || this.stopReason === 'tool_calls';
    const stopReason = whole ? (this.calls.length > 0 ? 'tool_calls' : 'end') : this.stopReason;
    return { message: { role: 'assistant', content: this.content }, stopReason, usage: this.usage() };
  }
}

export function countOf(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 ? Math.min(Math.ceil(value), MAX_COUNT) : undefined;
}
