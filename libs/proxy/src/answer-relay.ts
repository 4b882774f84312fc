// Takes a model's answer to the client, frame by frame. An answer that is not streamed is one frame.
//
// The format's reader says where a frame holds text, and to which block that belongs: the answer, the thinking or a
// tool call. Frames flow while each of their blocks has a TextStream, which holds back what could still be redacted.
// From the first frame that cannot flow, all are held: a tool call, the end of the answer, or text that a hook needs
// whole. When the provider is done, each block is judged, and the held frames are rewritten to fit and sent.

import { asObject, DEFAULT_LIMITS, Json, Problem, stringify, textOfContent, tryParseJson } from '#contracts';
import { HookFailure, type TextStream, WITHHELD } from '#hooks';
import {
  type AnswerReader,
  type BlockKind,
  type CallMention,
  type Frame,
  OWN_MARK,
  type Part,
  type ReadFrame,
  type Reading,
  type Slot,
} from './format.js';
import { type Edit, valueAt, withEdits, withValueAt } from './json-path.js';
import { parseToolInput } from './parts.js';
import { keepProtocolFields } from './protocol-fields.js';
import { spread } from './spread.js';

export const MAX_BLOCKS = 1000;

export interface Judgement {
  value: Json;
  blocked?: string;
}

/** The gateway, as one answer needs it. */
export interface AnswerHost {
  /** Undefined if a hook needs the whole text. */
  openStream(kind: Exclude<BlockKind, 'call'>): TextStream | undefined;
  /** Raises the part's events. `isReadable` is false for a call whose input is not JSON, which hooks cannot judge. */
  judge(part: Part, isReadable?: boolean): Promise<Judgement>;
  /** For text that raises no event. Unset if no rule applies. */
  redact?: (value: Json) => Promise<Json>;
  send(frame: Frame): void;
}

/** Hooks have blocked the message or the answer. */
export class Blocked extends Problem {
  constructor(reason: string) {
    super('invalid_request', reason);
  }
}

/** The provider gave no answer, or none that can be read. */
export class UpstreamFailure extends Problem {
  constructor(detail: string) {
    super('bad_gateway', detail);
  }
}

interface Block extends Partial<Pick<CallMention, 'id' | 'name' | 'takesText'>> {
  kind: BlockKind;
  stream?: TextStream;
  /** The provider's pieces, joined. */
  text: string;
  /** The provider's latest copy of all of it. */
  whole?: string;
  /** What the client has got. */
  sent: string;
  hasEnded?: boolean;
}

const BLANK = Json.of('');
const VOID_SIGNATURE = Json.of(`${OWN_MARK}changed`);

export class AnswerRelay {
  private readonly blocks = new Map<string, Block>();
  private readonly judgedThinking = new Map<string, Judgement>();
  private readonly held: ReadFrame[] = [];
  private isHolding: boolean;
  /** The end of a block, which waits for the next frame, since that may carry on with the same text. */
  private parked?: ReadFrame;
  private unusedStream?: TextStream;
  private hasLastFrame = false;
  /** The provider's own error, which ends the answer. */
  errorFrame?: Frame;

  constructor(
    readonly reader: AnswerReader,
    private readonly host: AnswerHost,
    private readonly isStreamed: boolean,
  ) {
    this.unusedStream = isStreamed ? host.openStream('answer') : undefined;
    this.isHolding = !this.unusedStream;
  }

  /** How much the model has written. */
  get length(): number {
    return [...this.blocks.values()].reduce((sum, { text, whole }) => sum + (whole ?? text).length, 0);
  }

  /** The provider has not said how the stream ends, so its last text or call may be only half there. */
  get isUnfinished(): boolean {
    return this.isStreamed && !this.hasLastFrame && !this.errorFrame;
  }

  /** Wait for each frame before giving the next. */
  async take(given: Frame): Promise<void> {
    if (this.errorFrame) return;
    const frame = this.read(given);
    const { reading } = frame;
    this.hasLastFrame ||= reading.role === 'last';
    if (reading.role === 'idle') return this.isHolding ? undefined : this.host.send(frame);
    if (reading.role === 'error') return void (this.errorFrame = await this.withExtrasRedacted(withoutCopies(frame)));
    this.note(reading);
    const { parked } = this;
    this.parked = undefined;
    this.isHolding ||= !this.mayFlow(reading);
    if (this.isHolding) return void this.held.push(...(parked ? [parked, frame] : [frame]));
    if (parked) await this.flow(parked, reading.slots);
    const isBareEnd = reading.slots.length === 0 && reading.ends?.some((key) => this.blocks.get(key)?.stream?.changes);
    if (isBareEnd) this.parked = frame;
    else await this.flow(frame);
  }

  /** Judges the answer and sends the rest of it. Throws `Blocked` if hooks block its text. */
  async finish(): Promise<void> {
    if (this.parked) this.held.push(this.parked);
    const texts = new Map<string, string>();
    const reasons = new Map<string, string>();
    const blocks = [...this.blocks];
    for (const [key, block] of blocks) if (block.kind !== 'call') texts.set(key, await this.judgeText(block));
    const calls = blocks.filter(([, { kind }]) => kind === 'call');
    // Together, so that a person is asked about all of them at once.
    await Promise.all(
      calls.map(async ([key, block]) => {
        const { text, blocked } = await this.judgeCall(block);
        if (blocked === undefined) texts.set(key, text);
        else reasons.set(key, `The call of the tool "${block.name}" was not allowed: ${blocked}`);
      }),
    );
    const held: ReadFrame[] = [];
    const isChanged = blocks.some(([key, block]) => texts.get(key) !== wholeText(block));
    for (const frame of this.held) held.push(await this.withExtrasRedacted(isChanged ? withoutCopies(frame) : frame));
    const tails = this.rewrite(held, texts);
    const frames = reasons.size > 0 ? this.reader.refuseCalls(held, reasons, reasons.size < calls.length) : held;
    for (const frame of [...tails, ...frames]) this.host.send(frame);
  }

  /** For an answer that was cut off: the texts of which the client has seen some. */
  shownParts(): Part[] {
    return [...this.blocks.values()].flatMap(({ kind, sent }) =>
      sent && (kind === 'answer' || kind === 'thinking') ? { kind, value: Json.of(sent) } : [],
    );
  }

  private read({ event, data }: Frame): ReadFrame {
    if (data === '[DONE]') return { event, data, reading: { slots: [], role: 'last' } };
    const json = parseFrame(data);
    const value = asObject(json.value);
    const reading = this.isStreamed ? this.reader.read(value) : this.reader.readWhole(value);
    for (const slot of reading.slots) if (slot.form === 'value') slot.text = valueAt(json, slot.path)?.text ?? '';
    return { event, data: json.text === data.trim() ? data : json.text, reading };
  }

  private note({ slots, calls }: Reading): void {
    for (const { key, id, name, takesText } of calls ?? []) {
      const block = this.blockOf(key, 'call');
      block.id ||= id;
      block.takesText ||= takesText;
      // Some servers send a name in pieces, and some repeat it.
      if (name && name !== block.name) block.name = (block.name ?? '') + name;
    }
    for (const { key, kind, text, form } of slots) {
      const block = this.blockOf(key, kind);
      if (form === 'piece') block.text += text;
      else block.whole = text;
    }
  }

  private blockOf(key: string, kind: BlockKind): Block {
    let block = this.blocks.get(key);
    if (block) return block;
    if (this.blocks.size === MAX_BLOCKS) throw new UpstreamFailure(`the answer has more than ${MAX_BLOCKS} parts`);
    block = { kind, text: '', sent: '' };
    if (kind === 'answer' && this.unusedStream) [block.stream, this.unusedStream] = [this.unusedStream, undefined];
    else if (kind !== 'call' && !this.isHolding) block.stream = this.host.openStream(kind);
    this.blocks.set(key, block);
    return block;
  }

  private mayFlow({ role, calls, slots }: Reading): boolean {
    if (role === 'last' || calls?.length) return false;
    return slots.every(({ key, text, form }) => {
      const block = this.blocks.get(key) as Block;
      if (!block.stream?.changes) return block.stream !== undefined;
      return form === 'piece' ? !block.hasEnded : text === block.text;
    });
  }

  /** `following` are the slots of the next frame, if that has come. */
  private async flow(given: ReadFrame, following: Slot[] = []): Promise<void> {
    const mayChange = given.reading.unjudged && [...this.blocks.values()].some(({ stream }) => stream?.changes);
    const shown = mayChange ? withoutCopies(given) : given;
    const frame = shown.reading.hasExtras ? await this.withExtrasRedacted(shown) : shown;
    const { slots, ends = [], signatures = [] } = frame.reading;
    try {
      for (const slot of slots) {
        const block = this.blocks.get(slot.key) as Block;
        if (slot.form !== 'piece') continue;
        let text = (block.stream as TextStream).push(slot.text);
        if (ends.includes(slot.key)) text += await endStream(block);
        block.sent += text;
        if (text !== slot.text) writeSlot(frame, slot, text);
      }
      for (const key of ends) if (!following.some((slot) => slot.key === key)) await this.flush(key);
      for (const slot of slots) {
        const block = this.blocks.get(slot.key) as Block;
        if (slot.form === 'piece') continue;
        if (block.stream?.changes) await this.flush(slot.key);
        else block.sent = slot.text;
        if (block.sent !== slot.text) writeSlot(frame, slot, block.sent);
      }
    } catch (error) {
      throw error instanceof HookFailure ? new Blocked(`the answer could not be redacted: ${error.message}`) : error;
    }
    for (const { key, path } of signatures) {
      const block = this.blocks.get(key);
      if (block && block.sent !== block.text)
        frame.data = withValueAt(Json.trusted(frame.data), path, VOID_SIGNATURE).text;
    }
    this.host.send(frame);
  }

  /** Sends what a block's stream has held back. */
  private async flush(key: string): Promise<void> {
    const block = this.blocks.get(key);
    const tail = block && (await endStream(block));
    if (!tail) return;
    block.sent += tail;
    this.host.send(this.reader.piece(key, tail));
  }

  private async judgeText(block: Block): Promise<string> {
    const { kind } = block;
    const text = wholeText(block);
    if (text === '') return text;
    const value = Json.of(text);
    if (kind === 'other') return ((await this.host.redact?.(value)) ?? value).value as string;
    // Some providers give their thinking in two fields.
    const twin = kind === 'thinking' ? this.judgedThinking.get(text) : undefined;
    const judgement = twin ?? (await this.host.judge({ kind, value }));
    if (kind === 'thinking') this.judgedThinking.set(text, judgement);
    if (judgement.blocked === undefined) return judgement.value === value ? text : textOf(judgement.value);
    if (kind === 'answer') throw new Blocked(judgement.blocked);
    return WITHHELD;
  }

  private async judgeCall(block: Block): Promise<{ text: string; blocked?: string }> {
    const { id: callId, name: toolName = '', takesText } = block;
    const text = wholeText(block);
    const parsed = takesText ? Json.of(text) : parseToolInput(text);
    const input = parsed ?? Json.of(text);
    const { value, blocked } = await this.host.judge(
      { kind: 'call', value: input, callId, toolName },
      parsed !== undefined,
    );
    if (value.text === input.text) return { text, blocked };
    return { text: value.kind === 'string' && input.kind === 'string' ? (value.value as string) : value.text, blocked };
  }

  /** Makes the held frames give these texts. Returns the frames that must go first, for text that none can carry. */
  private rewrite(held: ReadFrame[], texts: ReadonlyMap<string, string>): Frame[] {
    const places = new Map<string, { frame: ReadFrame; slot: Slot }[]>();
    for (const key of texts.keys()) places.set(key, []);
    for (const frame of held) for (const slot of frame.reading.slots) places.get(slot.key)?.push({ frame, slot });
    const tails: Frame[] = [];
    for (const [key, text] of texts) {
      const block = this.blocks.get(key) as Block;
      const all = places.get(key) ?? [];
      const pieces = all.filter(({ slot }) => slot.form === 'piece');
      if (!text.startsWith(block.sent)) throw hooksChanged();
      // Where the provider gave the text only whole, so do we.
      const isOnlyWhole = block.text === '' && all.length > pieces.length;
      const rest = isOnlyWhole ? '' : text.slice(block.sent.length);
      const shares = spread(
        rest,
        pieces.map(({ slot }) => slot.text),
      );
      for (const [index, { frame, slot }] of pieces.entries()) {
        if (shares[index] !== slot.text) writeSlot(frame, slot, shares[index] as string);
      }
      if (rest && pieces.length === 0) {
        if (block.hasEnded) throw hooksChanged();
        tails.push(this.reader.piece(key, rest));
      }
      for (const { frame, slot } of all) {
        const isPlaceholder = slot.text === '{}' && !isOnlyWhole && slot.form === 'value';
        if (slot.form !== 'piece' && slot.text !== text && !isPlaceholder) writeSlot(frame, slot, text);
      }
    }
    for (const frame of held) {
      for (const { key, path } of frame.reading.signatures ?? []) {
        if (texts.get(key) === this.blocks.get(key)?.text) continue;
        frame.data = withValueAt(Json.trusted(frame.data), path, VOID_SIGNATURE).text;
      }
    }
    return tails;
  }

  /** The slots are left out of the search, since they have rules of their own. */
  private async withExtrasRedacted(frame: ReadFrame): Promise<ReadFrame> {
    const { slots, hasExtras } = frame.reading;
    if (!hasExtras || !this.host.redact) return frame;
    const blanks = slots.map(({ path }): Edit => ({ path, change: () => BLANK }));
    const extras = withEdits(Json.trusted(frame.data), blanks);
    const redacted = keepProtocolFields(await this.host.redact(extras), extras);
    if (redacted.text === extras.text) return frame;
    const texts = slots.map((slot) => slotEdit(slot, slot.text));
    return { ...frame, data: withEdits(redacted, texts).text };
  }
}

/** Clients differ in which of two equal keys they read, so a frame that has any is written again with the last. */
function parseFrame(data: string): Json {
  const strict = Json.tryParse(data, DEFAULT_LIMITS.jsonDepth, Infinity);
  if (strict) return strict;
  const value = tryParseJson(data);
  if (value === undefined) throw new UpstreamFailure("the model's answer is not JSON; check the connection's baseUrl");
  return Json.trusted(stringify(value));
}

/** Anthropic starts a call with an empty input, and the pieces then replace that. */
function wholeText({ kind, text, whole }: Block): string {
  return kind === 'call' && whole === '{}' ? text || whole : whole || text;
}

async function endStream(block: Block): Promise<string> {
  if (block.hasEnded || !block.stream) return '';
  block.hasEnded = true;
  return block.stream.end();
}

function slotEdit({ path, form }: Slot, text: string): Edit {
  return { path, change: () => (form === 'value' ? (parseToolInput(text) ?? Json.of(text)) : Json.of(text)) };
}

function writeSlot(frame: Frame, slot: Slot, text: string): void {
  frame.data = withEdits(Json.trusted(frame.data), [slotEdit(slot, text)]).text;
}

/** Takes out what would repeat the answer as it was before hooks changed it. Clients rely on a list being there. */
function withoutCopies(frame: ReadFrame): ReadFrame {
  const change: Edit['change'] = (current) => (current?.kind === 'array' ? Json.of([]) : undefined);
  const edits = frame.reading.unjudged?.map((path) => ({ path, change }));
  return edits ? { ...frame, data: withEdits(Json.trusted(frame.data), edits).text } : frame;
}

function textOf(content: Json): string {
  return textOfContent(content.value) ?? '';
}

function hooksChanged(): Blocked {
  return new Blocked('a hook changed text that had already been streamed; send the request again');
}
