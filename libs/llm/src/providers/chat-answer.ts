import { asObject, asString, isObject, type JsonObject, objectsIn } from '#contracts';
import { type DraftAnswer, readCount } from '../draft-answer.js';
import { midAnswerError } from '../model-error.js';
import { readPayloads, unreadableError } from '../payloads.js';
import type { StopReason } from '../request.js';
import { ProviderFields } from './provider-fields.js';
import { ThinkTagParser } from './think-tags.js';
import { ToolCallAssembler } from './tool-call-assembler.js';

/** Some servers fill two of these with the same text. */
const THINKING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];

const STOP_REASONS: [RegExp, StopReason][] = [
  [
    /^(?:stop|stop_sequence|end|end_turn|eos|eos_token|complete|completed|normal|tool_calls?|tool_use|function_call)$/i,
    'end',
  ],
  [/^(?:length|max_tokens|max_output_tokens)$/i, 'max_tokens'],
  [/^model_length$|context/i, 'context_full'],
  [/^(?:content_filter|refusal|safety|sensitive|recitation|prohibited_content|blocklist|guardrail)/i, 'refusal'],
];
/** The server gave up halfway, and may not the next time. */
const FAILED = /error|abort|insufficient_system_resource|malformed_function_call/i;

/** Reads an answer of `/chat/completions`, streamed or whole, in any of the shapes that compatible servers give it. */
export async function readChatAnswer(response: Response, draft: DraftAnswer): Promise<void> {
  const answer = new ChatAnswer(draft);
  answer.end(await readPayloads(response, (payload) => answer.take(payload)), response);
}

class ChatAnswer {
  private readonly text: ThinkTagParser;
  private readonly calls: ToolCallAssembler;
  private readonly own = new ProviderFields();
  private thinking = '';
  private thinkingField?: string;
  private finishReason = '';
  private refused = false;
  private isKnown = false;
  private isStreamed = false;
  /** The latest chunk held only the usage, which comes last. */
  private endsWithUsage = false;

  constructor(private readonly draft: DraftAnswer) {
    this.text = new ThinkTagParser(draft);
    this.calls = new ToolCallAssembler(draft.request.tools ?? []);
  }

  take(payload: JsonObject): void {
    const { draft } = this;
    const [choice] = objectsIn(payload.choices);
    const usage = [payload.usage, choice?.usage, asObject(payload.x_groq).usage].find(isObject);
    this.isKnown ||= 'choices' in payload;
    this.endsWithUsage = !choice && usage !== undefined;
    if (payload.system_fingerprint === 'fp_ollama') draft.quirks.isOllama = true;
    if (usage) readUsage(usage, draft);
    if (!choice) return;
    this.finishReason = asString(choice.finish_reason) || this.finishReason;
    const delta = asObject(choice.delta);
    // A whole message after deltas only repeats them.
    if (!this.isStreamed && isObject(choice.message) && !Object.values(delta).some(Boolean)) {
      this.read(choice.message, true);
    } else {
      this.read(delta, false);
      this.isStreamed = draft.hasStarted;
    }
  }

  end(isComplete: boolean, response: Response): void {
    const { draft, thinking, thinkingField: field, finishReason } = this;
    if (!this.isKnown) throw unreadableError(response);
    if (FAILED.test(finishReason)) throw midAnswerError();
    if (!finishReason && !isComplete && !this.endsWithUsage) return;
    if (thinking) draft.content.push({ type: 'thinking', text: thinking, ...(field && { field }) });
    if (this.own.fields) draft.content.push({ type: 'provider_data', api: 'chat', fields: this.own.fields });
    draft.content.push(...this.text.end(thinking !== ''));
    for (const call of this.calls.end()) draft.addCall(call);
    draft.stopReason = this.stopReason();
  }

  private stopReason(): StopReason {
    const { finishReason, draft } = this;
    if (this.refused) return 'refusal';
    if (finishReason) return STOP_REASONS.find(([name]) => name.test(finishReason))?.[1] ?? 'unknown';
    return readCount(draft.reportedUsage.outputTokens) === draft.request.maxTokens ? 'max_tokens' : 'end';
  }

  private read(message: JsonObject, isWhole: boolean): void {
    const readable = this.own.take(message);
    const field = THINKING_FIELDS.find((name) => asString(message[name]));
    this.thinkingField ??= field;
    this.think(field ? asString(message[field]) : readable);
    this.readContent(message.content);
    this.refused ||= asString(message.refusal) !== '';
    this.text.write(asString(message.refusal));
    const calls = objectsIn([message.tool_calls].flat());
    if (calls.length === 0 && isObject(message.function_call)) calls.push({ function: message.function_call });
    for (const call of calls) this.calls.take(call, isWhole);
    this.draft.hasStarted ||= calls.length > 0 || Boolean(message.content);
  }

  /** Text, or a list of parts, among which Mistral puts thinking. */
  private readContent(content: unknown): void {
    for (const part of [content].flat()) {
      const { type, text, thinking, refusal } = asObject(part);
      if (type === 'thinking' || type === 'reasoning') this.think(textIn(thinking ?? text));
      else this.text.write(asString(text ?? refusal ?? part));
      this.refused ||= type === 'refusal';
    }
  }

  private think(text: string): void {
    this.thinking += text;
    this.draft.stream('thinking', text);
  }
}

function textIn(content: unknown): string {
  return [content]
    .flat()
    .map((part) => asString(asObject(part).text ?? part))
    .join('');
}

function readUsage(usage: JsonObject, draft: DraftAnswer): void {
  const details = asObject(usage.prompt_tokens_details);
  const input = readCount(usage.prompt_tokens ?? usage.input_tokens) || readCount(draft.reportedUsage.inputTokens);
  const output = readCount(usage.completion_tokens ?? usage.output_tokens);
  draft.reportedUsage = {
    inputTokens: input,
    // Gemini and Grok count thinking only in the total.
    outputTokens: output === undefined ? output : Math.max(output, (readCount(usage.total_tokens) ?? 0) - (input ?? 0)),
    cacheReadTokens: details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens,
    cacheWriteTokens: details.cache_write_tokens,
  };
}
