import { asArray, asObject, asString, isObject, Json, type JsonObject } from '#contracts';
import type { Usage } from '#llm';
import type { AnswerReader, BlockKind, Frame, ReadFrame, Reading } from '../format.js';
import { type Path, stringAt, withValueAt } from '../json-path.js';
import { hasOthers, indexOr, textSlot, tokenCount, typedFrame } from './frames.js';

const BODY_FIELDS = new Set('id type role model content stop_reason usage'.split(' '));
const BLOCK_FIELDS = new Set('type text thinking signature id name input caller'.split(' '));
const KINDS = new Map<unknown, BlockKind>([
  ['text', 'answer'],
  ['thinking', 'thinking'],
  ['tool_use', 'call'],
]);
/** By a delta's type, the field that holds its text. */
const DELTA_FIELDS = new Map<unknown, string>([
  ['text_delta', 'text'],
  ['thinking_delta', 'thinking'],
  ['input_json_delta', 'partial_json'],
]);

interface ContentBlock {
  key: string;
  kind: BlockKind;
}

/**
 * A block's key is its index. Text blocks that follow one another share the first one's key, since citations cut one
 * text into many.
 */
export class MessagesReader implements AnswerReader {
  usage?: Usage;
  private counts: JsonObject = {};
  private readonly blocks = new Map<number, ContentBlock>();
  /** By key: the index and the type of its latest delta. */
  private readonly latest = new Map<string, { index: number; type: string }>();

  readWhole(body: JsonObject): Reading {
    return this.readMessage(body, []);
  }

  read(frame: JsonObject): Reading {
    const index = indexOr(frame.index, 0);
    switch (frame.type) {
      case 'ping':
        return { slots: [], role: 'idle' };
      case 'error':
        return { slots: [], role: 'error', hasExtras: true };
      case 'message_start':
        return this.readMessage(asObject(frame.message), ['message']);
      case 'content_block_start':
        return this.readBlock(asObject(frame.content_block), index, ['content_block'], { slots: [] });
      case 'content_block_delta':
        return this.readDelta(asObject(frame.delta), index);
      case 'content_block_stop': {
        const { key, kind } = this.blockAt(index);
        return { slots: [], ends: [key], calls: kind === 'call' ? [{ key, path: [] }] : undefined };
      }
      case 'message_delta':
        this.count(frame.usage);
        return { slots: [], role: 'last', hasExtras: true };
      default:
        return frame.type === 'message_stop' ? { slots: [], role: 'last' } : { slots: [], hasExtras: true };
    }
  }

  piece(key: string, text: string): Frame {
    const { index, type } = this.latest.get(key) as { index: number; type: string };
    return typedFrame('content_block_delta', { index, delta: { type, [DELTA_FIELDS.get(type) as string]: text } });
  }

  /** A refused call becomes a text block in the same place, so that no index changes. */
  refuseCalls(frames: ReadFrame[], reasons: ReadonlyMap<string, string>, leavesCalls: boolean): Frame[] {
    const replaced = new Set<string>();
    return frames.flatMap((frame) => {
      let json = Json.trusted(frame.data);
      for (const { key, path } of frame.reading.calls ?? []) {
        const text = reasons.get(key);
        if (text === undefined) continue;
        if (path.includes('content')) json = withValueAt(json, path, Json.of({ type: 'text', text }));
        else return replaced.size < replaced.add(key).size ? textBlockFrames(Number(key), text) : [];
      }
      for (const path of leavesCalls ? [] : [['stop_reason'], ['delta', 'stop_reason']]) {
        if (stringAt(json, ...path) === 'tool_use') json = withValueAt(json, path, Json.of('end_turn'));
      }
      return { ...frame, data: json.text };
    });
  }

  private readMessage(message: JsonObject, path: Path): Reading {
    this.count(message.usage);
    const reading: Reading = { slots: [], hasExtras: hasOthers(message, BODY_FIELDS) };
    for (const [index, block] of asArray(message.content).entries()) {
      this.readBlock(asObject(block), index, [...path, 'content', index], reading);
    }
    return reading;
  }

  private readBlock(block: JsonObject, index: number, path: Path, reading: Reading): Reading {
    const kind = KINDS.get(block.type) ?? 'other';
    const previous = this.blocks.get(index - 1);
    const key = kind === 'answer' && previous?.kind === 'answer' ? previous.key : String(index);
    this.blocks.set(index, { key, kind });
    reading.hasExtras ||= kind === 'other' || hasOthers(block, BLOCK_FIELDS);
    if (kind === 'call') {
      (reading.calls ??= []).push({ key, path, id: asString(block.id), name: asString(block.name) });
      if (block.input !== undefined)
        reading.slots.push({ key, kind, path: [...path, 'input'], text: '', form: 'value' });
    } else if (kind !== 'other') {
      const field = block.type as string;
      this.latest.set(key, { index, type: `${field}_delta` });
      reading.slots.push(...textSlot(key, kind, [...path, field], block[field]));
      if (block.signature) (reading.signatures ??= []).push({ key, path: [...path, 'signature'] });
    }
    return reading;
  }

  private readDelta(delta: JsonObject, index: number): Reading {
    const field = DELTA_FIELDS.get(delta.type);
    const { key, kind } = this.blockAt(index, delta.type);
    const calls = kind === 'call' ? [{ key, path: [] }] : undefined;
    if (delta.type === 'signature_delta')
      return { slots: [], ends: [key], signatures: [{ key, path: ['delta', 'signature'] }] };
    if (!field) return { slots: [], calls, hasExtras: true };
    this.latest.set(key, { index, type: delta.type as string });
    return { slots: textSlot(key, kind, ['delta', field], delta[field]), calls };
  }

  /** Some compatible servers send a block's deltas without starting it. */
  private blockAt(index: number, deltaType?: unknown): ContentBlock {
    const kind = KINDS.get(asString(deltaType).replace('_delta', '')) ?? 'other';
    return this.blocks.get(index) ?? { key: String(index), kind };
  }

  /** Later frames repeat or raise the counts of earlier ones. */
  private count(usage: unknown): void {
    if (!isObject(usage)) return;
    for (const [name, value] of Object.entries(usage)) if (tokenCount(value) > 0) this.counts[name] = value;
    const { counts } = this;
    const cacheReadTokens = tokenCount(counts.cache_read_input_tokens);
    const cacheWriteTokens = tokenCount(counts.cache_creation_input_tokens);
    const inputTokens = tokenCount(counts.input_tokens) + cacheReadTokens + cacheWriteTokens;
    this.usage = { inputTokens, outputTokens: tokenCount(counts.output_tokens), cacheReadTokens, cacheWriteTokens };
  }
}

export function textBlockFrames(index: number, text: string): Frame[] {
  return [
    typedFrame('content_block_start', { index, content_block: { type: 'text', text: '' } }),
    typedFrame('content_block_delta', { index, delta: { type: 'text_delta', text } }),
    typedFrame('content_block_stop', { index }),
  ];
}
