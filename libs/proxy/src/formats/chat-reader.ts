import { asArray, asObject, asString, isObject, Json, type JsonObject, stringify } from '#contracts';
import type { Usage } from '#llm';
import type { AnswerReader, CallMention, Frame, ReadFrame, Reading, Slot } from '../format.js';
import { type Path, stringAt, valueAt, withValueAt } from '../json-path.js';
import { hasOthers, indexOr, textSlot, tokenCount } from './frames.js';

const BODY_FIELDS = new Set(
  'id object created model choices usage system_fingerprint service_tier obfuscation'.split(' '),
);
const CHOICE_FIELDS = new Set(['index', 'delta', 'message', 'finish_reason']);
/** Together and Perplexity give the answer in two of these at once. */
const ANSWER_FIELDS = ['delta', 'message', 'text'];
const MESSAGE_FIELDS = new Set('role content refusal reasoning reasoning_content tool_calls function_call'.split(' '));
/** What Gemini takes in place of a signature. */
const UNSIGNED = Json.of({ google: { thought_signature: 'skip_thought_signature_validator' } });
const THINKING_FIELDS = ['reasoning_content', 'reasoning'];

interface Choice {
  hasText?: boolean;
  /** The keys of the blocks of thinking that are under way. */
  thinking: Set<string>;
  /** By their index, the key and id of the latest calls. */
  calls: Map<number, { key: string; id: string }>;
  callCount: number;
}

/** A block's key is its choice's index, a colon, and its field. */
export class ChatReader implements AnswerReader {
  usage?: Usage;
  private field: 'delta' | 'message' = 'delta';
  private latest: JsonObject = {};
  /** The keys of the calls that Gemini has signed. */
  private readonly signedCalls = new Set<string>();
  private readonly choices = new Map<number, Choice>();
  /** By key: a delta that holds this text in the block's field, where that is not a plain one. */
  private readonly deltas = new Map<string, (text: string) => object>();

  readWhole(body: JsonObject): Reading {
    this.field = 'message';
    return this.read(body);
  }

  read(frame: JsonObject): Reading {
    if (isObject(frame.usage)) this.usage = usageOf(frame.usage);
    if (frame.error && this.field === 'delta') return { slots: [], role: 'error', hasExtras: true };
    const reading: Reading = { slots: [], hasExtras: hasOthers(frame, BODY_FIELDS) };
    this.latest = frame;
    for (const [at, choice] of asArray(frame.choices).entries()) this.readChoice(asObject(choice), at, reading);
    return reading;
  }

  piece(key: string, text: string): Frame {
    const [index, field] = key.split(':') as [string, string];
    return this.chunk(Number(index), this.deltas.get(key)?.(text) ?? { [field]: text });
  }

  refuseCalls(frames: ReadFrame[], reasons: ReadonlyMap<string, string>): Frame[] {
    const ranks = this.rankCalls(frames, reasons);
    const edited = frames.map(({ data, reading: { calls = [] } }) =>
      data === '[DONE]'
        ? undefined
        : calls.reduceRight((json, call) => this.editCall(json, call, ranks), Json.trusted(data)),
    );
    for (const index of new Set([...reasons.keys()].map(choiceOf))) {
      const text = [...reasons].flatMap(([key, reason]) => (choiceOf(key) === index ? reason : [])).join('\n');
      const placeIn = (json?: Json): number =>
        json
          ?.get('choices')
          ?.items()
          ?.findIndex((choice, at) => indexOr(choice.get('index')?.value, at) === index) ?? -1;
      const last = edited.findLastIndex((json) => placeIn(json) >= 0);
      edited[last] = this.withReason(edited[last] as Json, placeIn(edited[last]), index, text);
      const leavesCalls = [...ranks.keys()].some((key) => choiceOf(key) === index);
      for (const [at, json] of edited.entries()) {
        const path = ['choices', placeIn(json), 'finish_reason'];
        if (json && !leavesCalls && /^(?:tool_calls|function_call)$/.test(stringAt(json, ...path) ?? '')) {
          edited[at] = withValueAt(json, path, Json.of('stop'));
        }
      }
    }
    return frames.map((frame, at) => ({ ...frame, data: edited[at]?.text ?? frame.data }));
  }

  private readChoice(choice: JsonObject, at: number, reading: Reading): void {
    const index = indexOr(choice.index, at);
    const message = asObject(choice[this.field]);
    const path = ['choices', at, this.field];
    const state = this.stateOf(index);
    const { slots } = reading;
    const before = slots.length;
    for (const field of THINKING_FIELDS) {
      if (message[field]) slots.push(...textSlot(`${index}:${field}`, 'thinking', [...path, field], message[field]));
    }
    if (message.reasoning_details) this.readDetails(index, message.reasoning_details, path, reading);
    if (Array.isArray(message.content)) slots.push(...this.listSlots(index, message.content, [...path, 'content']));
    else if (message.content)
      slots.push(...textSlot(`${index}:content`, 'answer', [...path, 'content'], message.content));
    if (message.refusal) slots.push(...textSlot(`${index}:refusal`, 'answer', [...path, 'refusal'], message.refusal));
    const own = slots.slice(before);
    for (const { key, kind } of own) if (kind === 'thinking') state.thinking.add(key);
    if (own.some(({ kind }) => kind === 'answer')) {
      state.hasText = true;
      (reading.ends ??= []).push(...state.thinking);
      state.thinking.clear();
    }
    for (const [position, call] of asArray(message.tool_calls).entries()) {
      this.readCall(index, asObject(call), position, [...path, 'tool_calls', position], reading);
    }
    if (isObject(message.function_call)) {
      const key = `${index}:function_call`;
      (reading.calls ??= []).push({
        key,
        path: [...path, 'function_call'],
        name: asString(message.function_call.name),
      });
      slots.push(...inputSlot(key, [...path, 'function_call', 'arguments'], message.function_call.arguments));
    }
    for (const field of ANSWER_FIELDS) {
      if (field !== this.field && choice[field]) (reading.unjudged ??= []).push(['choices', at, field]);
    }
    if (choice.finish_reason) reading.role = 'last';
    reading.hasExtras ||=
      hasOthers(choice, CHOICE_FIELDS) || hasOthers(message, MESSAGE_FIELDS) || isOdd(message.content);
  }

  /** OpenRouter repeats the thinking here. */
  private readDetails(index: number, details: unknown, path: Path, reading: Reading): void {
    for (const [at, item] of asArray(details).entries()) {
      const detail = asObject(item);
      const field = typeof detail.summary === 'string' ? 'summary' : 'text';
      const key = `${index}:details:${field}`;
      const { type, format, index: position } = detail;
      this.deltas.set(key, (text) => ({ reasoning_details: [{ type, format, index: position, [field]: text }] }));
      const own = [...path, 'reasoning_details', at];
      reading.slots.push(...textSlot(key, 'thinking', [...own, field], detail[field]));
      if (!detail.signature) continue;
      (reading.signatures ??= []).push({ key, path: [...own, 'signature'] });
      (reading.ends ??= []).push(key);
    }
  }

  /** Mistral gives its thinking and its text as a list of blocks. */
  private listSlots(index: number, blocks: unknown[], path: Path): Slot[] {
    const key = `${index}:blocks`;
    this.deltas.set(key, (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] }));
    return blocks.flatMap((block, at) => [
      ...asArray(asObject(block).thinking).flatMap((inner, position) =>
        textSlot(key, 'thinking', [...path, at, 'thinking', position, 'text'], asObject(inner).text),
      ),
      ...textSlot(`${index}:content`, 'answer', [...path, at, 'text'], asObject(block).text),
    ]);
  }

  /** Some servers give no index, or give every call the same one, so a new id also starts a new call. */
  private readCall(index: number, call: JsonObject, position: number, path: Path, reading: Reading): void {
    const state = this.stateOf(index);
    const [id, place] = [asString(call.id), this.field === 'delta' ? indexOr(call.index, position) : position];
    let known = state.calls.get(place);
    if (!known || (id && known.id && id !== known.id)) {
      known = { key: `${index}:call:${state.callCount++}`, id };
      state.calls.set(place, known);
    }
    const [field, input] = call.custom ? ['custom', 'input'] : ['function', 'arguments'];
    const tool = asObject(call[field]);
    const { key } = known;
    if (asObject(asObject(call.extra_content).google).thought_signature) this.signedCalls.add(key);
    this.deltas.set(key, (text) => ({ tool_calls: [{ index: place, [field]: { [input]: text } }] }));
    (reading.calls ??= []).push({ key, path, id, name: asString(tool.name), takesText: field === 'custom' });
    reading.slots.push(...inputSlot(key, [...path, field, input], tool[input]));
  }

  private stateOf(index: number): Choice {
    let state = this.choices.get(index);
    if (!state) this.choices.set(index, (state = { thinking: new Set(), calls: new Map(), callCount: 0 }));
    return state;
  }

  private chunk(index: number, delta: object): Frame {
    const { id, object, created, model } = this.latest;
    return { data: stringify({ id, object, created, model, choices: [{ index, delta, finish_reason: null }] }) };
  }

  /** The new index of each call that stays. Clients put a call's pieces together by it, and cannot take a gap. */
  private rankCalls(frames: ReadFrame[], reasons: ReadonlyMap<string, string>): Map<string, number> {
    const ranks = new Map<string, number>();
    for (const { key } of frames.flatMap(({ reading }) => reading.calls ?? [])) {
      if (reasons.has(key) || ranks.has(key)) continue;
      ranks.set(key, [...ranks.keys()].filter((other) => choiceOf(other) === choiceOf(key)).length);
    }
    return ranks;
  }

  private editCall(json: Json, { key, path, id }: CallMention, ranks: ReadonlyMap<string, number>): Json {
    const rank = ranks.get(key);
    if (rank !== undefined) {
      // Gemini signs only a turn's first call, and refuses the turn if the one that is now first has no signature.
      const lacksSignature = rank === 0 && id && this.signedCalls.size > 0 && !this.signedCalls.has(key);
      const signed = lacksSignature ? withValueAt(json, [...path, 'extra_content'], UNSIGNED) : json;
      return valueAt(json, [...path, 'index']) ? withValueAt(signed, [...path, 'index'], Json.of(rank)) : signed;
    }
    const list = path.slice(0, -1);
    return withValueAt(json, valueAt(json, list)?.items()?.length === 1 ? list : path, undefined);
  }

  private withReason(json: Json, at: number, index: number, reason: string): Json {
    const path = ['choices', at, this.field];
    const given = valueAt(json, path);
    const message = given?.kind === 'object' ? given : Json.EMPTY_OBJECT;
    const text = this.stateOf(index).hasText ? `\n\n${reason}` : reason;
    const blocks = message.get('content')?.items();
    const content = blocks ? [...blocks, { type: 'text', text }] : (stringAt(message, 'content') ?? '') + text;
    return withValueAt(json, path, message.with('content', Json.of(content)));
  }
}

function choiceOf(key: string): number {
  return Number.parseInt(key, 10);
}

function isOdd(content: unknown): boolean {
  return typeof content === 'object' && content !== null;
}

/** A few servers give the arguments as an object. */
function inputSlot(key: string, path: Path, input: unknown): Slot[] {
  return isOdd(input) ? textSlot(key, 'call', path, '', 'value') : textSlot(key, 'call', path, input);
}

function usageOf(usage: JsonObject): Usage {
  return {
    inputTokens: tokenCount(usage.prompt_tokens),
    outputTokens: tokenCount(usage.completion_tokens),
    cacheReadTokens: tokenCount(asObject(usage.prompt_tokens_details).cached_tokens),
    cacheWriteTokens: 0,
  };
}
