import { randomUUID } from 'node:crypto';
import { asArray, asObject, asString, isObject, Json, type JsonObject } from '#contracts';
import type { Usage } from '#llm';
import { type AnswerReader, type BlockKind, type Frame, OWN_MARK, type ReadFrame, type Reading } from '../format.js';
import { type Path, withValueAt } from '../json-path.js';
import { hasOthers, indexOr, textSlot, tokenCount, typedFrame } from './frames.js';

const DELTA_FIELDS = new Set(
  'type sequence_number item_id output_index content_index summary_index delta obfuscation'.split(' '),
);
const INPUT_FIELDS = ['arguments', 'input', 'action', 'actions', 'operation'];
/** By the middle of an event's type: the kind of its text, and the field in which its last event has all of it. */
const TEXT_EVENTS = new Map<string, { kind: BlockKind; field: string }>([
  ['output_text', { kind: 'answer', field: 'text' }],
  ['refusal', { kind: 'answer', field: 'refusal' }],
  ['reasoning_text', { kind: 'thinking', field: 'text' }],
  ['reasoning_summary_text', { kind: 'thinking', field: 'text' }],
  ['function_call_arguments', { kind: 'call', field: 'arguments' }],
  ['custom_tool_call_input', { kind: 'call', field: 'input' }],
]);
const LAST_EVENTS = new Set(['response.completed', 'response.incomplete']);

/** Unset unless the item is a call that the client is to make. The provider's own tools have no `call_id`. */
export function describeCall(item: JsonObject): { name: string; field?: string; takesText: boolean } | undefined {
  const type = asString(item.type);
  if (type !== 'function_call' && !(type.endsWith('_call') && item.call_id)) return undefined;
  const field = INPUT_FIELDS.find((name) => item[name] !== undefined && item[name] !== null);
  return { name: asString(item.name) || type.slice(0, -'_call'.length), field, takesText: type === 'custom_tool_call' };
}

/** A call's key is its index in the output. A text's also says which of its item's texts it is. */
export class ResponsesReader implements AnswerReader {
  usage?: Usage;
  storedId?: string;
  private readonly indexes = new Map<string, number>();
  private latestIndex = -1;
  private readonly callIndexes = new Set<number>();
  private readonly reasoningIndexes = new Set<number>();
  private readonly latestDeltas = new Map<string, JsonObject>();

  readWhole(body: JsonObject): Reading {
    return this.readResponse(body, []);
  }

  read(frame: JsonObject): Reading {
    const type = asString(frame.type);
    if (type === 'keepalive') return { slots: [], role: 'idle' };
    if (type === 'error') return { slots: [], role: 'error', hasExtras: true };
    if (type === 'response.failed') return this.readFailure(asObject(frame.response));
    if (isObject(frame.response)) {
      const role = LAST_EVENTS.has(type) ? 'last' : undefined;
      return { ...this.readResponse(frame.response, ['response']), role };
    }
    const reading: Reading = { slots: [], hasExtras: true };
    const [, subject = '', stage] = type.split('.');
    const item = asObject(frame.item);
    const isNew = subject === 'output_item' && stage === 'added';
    const index = this.indexOf(frame.item_id ?? item.id, indexOr(frame.output_index, this.latestIndex + Number(isNew)));
    this.latestIndex = index;
    const key =
      frame.summary_index === undefined
        ? textKey(index, 'content', frame.content_index)
        : textKey(index, 'summary', frame.summary_index);
    const form = stage === 'done' ? 'whole' : 'piece';
    const known = TEXT_EVENTS.get(subject);
    if (isObject(frame.item)) this.readItem(item, index, ['item'], form, reading);
    else if (isObject(frame.part)) this.readPart(frame.part, key, index, ['part'], form, reading);
    else if (typeof frame.delta === 'string') {
      const kind = known?.kind ?? 'other';
      const own = { call: String(index), other: `${index}:${subject}`, answer: key, thinking: key }[kind];
      this.latestDeltas.set(own, frame);
      reading.slots = textSlot(own, kind, ['delta'], frame.delta);
      reading.hasExtras = hasOthers(frame, DELTA_FIELDS);
    } else if (known) {
      const { kind, field } = known;
      reading.slots = textSlot(kind === 'call' ? String(index) : key, kind, [field], frame[field], 'whole');
    } else if (stage === 'done') reading.ends = [`${index}:${subject}`];
    if (!reading.calls && (known?.kind === 'call' || this.callIndexes.has(index))) {
      reading.calls = [{ key: String(index), path: [] }];
    }
    return reading;
  }

  piece(key: string, text: string): Frame {
    const { type, ...fields } = this.latestDeltas.get(key) ?? {};
    return typedFrame(asString(type), { ...fields, delta: text });
  }

  /** A refused call becomes a message in the same place, so that no index changes. */
  refuseCalls(frames: ReadFrame[], reasons: ReadonlyMap<string, string>): Frame[] {
    const replaced = new Set<string>();
    const stem = `${OWN_MARK}${randomUUID().replaceAll('-', '')}`;
    const edited = frames.flatMap((frame) => {
      if (!frame.reading.calls) return frame;
      let json = Json.trusted(frame.data);
      for (const { key, path } of frame.reading.calls) {
        const text = reasons.get(key);
        if (text === undefined) continue;
        if (path.includes('output')) json = withValueAt(json, path, Json.of(messageItem(stem + key, text)));
        else if (replaced.size === replaced.add(key).size) return [];
        else {
          const number = json.get('sequence_number');
          const events = messageItemFrames(stem + key, Number(key), text);
          return events.map(([type, fields]) => typedFrame(type, { sequence_number: number, ...fields }));
        }
      }
      return { ...frame, data: json.text };
    });
    return renumbered(edited);
  }

  private readFailure({ usage, output }: JsonObject): Reading {
    if (isObject(usage)) this.usage = usageOf(usage);
    const unjudged = asArray(output).length > 0 ? [['response', 'output']] : undefined;
    return { slots: [], role: 'error', hasExtras: true, unjudged };
  }

  private readResponse(response: JsonObject, path: Path): Reading {
    if (isObject(response.usage)) this.usage = usageOf(response.usage);
    this.storedId = response.store === false ? undefined : asString(response.id) || undefined;
    const reading: Reading = { slots: [], hasExtras: true };
    // OpenAI's clients work this out from the items. Some compatible servers send it.
    if (response.output_text) reading.unjudged = [[...path, 'output_text']];
    for (const [at, item] of asArray(response.output).map(asObject).entries()) {
      // In a stream the item has come before, perhaps at another index.
      const index = path.length === 0 ? at : (this.indexes.get(asString(item.id)) ?? at);
      this.readItem(item, index, [...path, 'output', at], 'whole', reading);
    }
    return reading;
  }

  private readItem(item: JsonObject, index: number, path: Path, form: 'piece' | 'whole', reading: Reading): void {
    const call = describeCall(item);
    if (call) {
      const [key, { name, field, takesText }] = [String(index), call];
      this.callIndexes.add(index);
      (reading.calls ??= []).push({ key, path, id: asString(item.call_id), name, takesText });
      if (!field) return;
      const text = typeof item[field] === 'string' ? item[field] : undefined;
      reading.slots.push({
        key,
        kind: 'call',
        path: [...path, field],
        text: text ?? '',
        form: text === undefined ? 'value' : form,
      });
      return;
    }
    if (item.type === 'reasoning') this.reasoningIndexes.add(index);
    else if (item.type !== 'message') return;
    for (const field of ['summary', 'content']) {
      for (const [at, part] of asArray(item[field]).entries()) {
        this.readPart(asObject(part), textKey(index, field, at), index, [...path, field, at], form, reading);
      }
    }
  }

  private readPart(
    part: JsonObject,
    key: string,
    index: number,
    path: Path,
    form: 'piece' | 'whole',
    reading: Reading,
  ): void {
    const field = part.type === 'refusal' ? 'refusal' : 'text';
    const kind = this.reasoningIndexes.has(index) ? 'thinking' : 'answer';
    // The text with which a part is added comes again, in deltas or whole, so it does not add to the block.
    if (form === 'whole' || part[field])
      reading.slots.push(...textSlot(key, kind, [...path, field], part[field], 'whole'));
  }

  /** Some compatible servers name an item only by its id, and others give it a new id in each event. */
  private indexOf(id: unknown, given: number): number {
    if (typeof id !== 'string') return given;
    if (!this.indexes.has(id)) this.indexes.set(id, given);
    return this.indexes.get(id) as number;
  }
}

function textKey(index: number, field: string, position: unknown): string {
  return `${index}:${field}:${indexOr(position, 0)}`;
}

function renumbered(frames: Frame[]): Frame[] {
  let next: number | undefined;
  return frames.map((frame) => {
    const json = Json.trusted(frame.data);
    const number = json.get('sequence_number')?.value;
    if (typeof number !== 'number') return frame;
    next ??= number;
    return { ...frame, data: json.with('sequence_number', Json.of(next++)).text };
  });
}

function textPart(text: string): object {
  return { type: 'output_text', text, annotations: [] };
}

export function messageItem(id: string, text: string): object {
  return { id: `msg_${id}`, type: 'message', status: 'completed', role: 'assistant', content: [textPart(text)] };
}

/** The types and fields of the events that stream a message. */
export function messageItemFrames(id: string, index: number, text: string): [string, object][] {
  const item = messageItem(id, text);
  const place = { item_id: `msg_${id}`, output_index: index, content_index: 0 };
  return [
    ['response.output_item.added', { output_index: index, item: { ...item, status: 'in_progress', content: [] } }],
    ['response.content_part.added', { ...place, part: textPart('') }],
    ['response.output_text.delta', { ...place, delta: text, logprobs: [] }],
    ['response.output_text.done', { ...place, text, logprobs: [] }],
    ['response.content_part.done', { ...place, part: textPart(text) }],
    ['response.output_item.done', { output_index: index, item }],
  ];
}

function usageOf(usage: JsonObject): Usage {
  return {
    inputTokens: tokenCount(usage.input_tokens),
    outputTokens: tokenCount(usage.output_tokens),
    cacheReadTokens: tokenCount(asObject(usage.input_tokens_details).cached_tokens),
    cacheWriteTokens: 0,
  };
}
