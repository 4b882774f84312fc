import { createHash } from 'node:crypto';
import { invalidField, Json, Problem, textOfContent } from '#contracts';
import type { Part, RequestFormat, RequestPart } from './format.js';
import { stringAt } from './json-path.js';

export const MAX_MESSAGES = 10_000;

/** The index that stands for the head: all of a request but its list of messages. */
export const HEAD = -1;

/** Clients mark their latest messages for the provider's cache, so a history is the same only up to a few turns back. */
const CHECKPOINTS = 4;

/** More than any model writes at once. */
const MAX_ANSWER_TOKENS = 1_000_000;
const MAX_CALL_DISTANCE = 300;
const ANSWER_END_LENGTH = 1024;

/** The first `count` messages of a request, and their hash. */
export interface Checkpoint {
  count: number;
  hash: string;
}

/** A request to a model. A message is read only when it is asked for, since most of a long history never is. */
export class ProxyRequest {
  readonly messages: readonly Json[];
  /** The messages from this one on follow the model's last turn. */
  readonly firstNew: number;
  private readonly head: Json;
  private readonly parts = new Map<number, RequestPart[]>();
  private readonly answersBefore = new Map<number, string | undefined>();

  /** Throws a Problem if the body holds no conversation. */
  constructor(
    readonly format: RequestFormat,
    readonly body: Json,
  ) {
    const { listField } = format;
    const members = body.members();
    if (!members) throw new Problem('invalid_request', 'the body must be a JSON object');
    const list = body.get(listField);
    const messages = list?.items(MAX_MESSAGES + 1);
    if (!messages && (listField === 'messages' || (list && list.kind !== 'string' && list.kind !== 'null'))) {
      throw invalidField(listField, `${listField} must be a list`);
    }
    this.messages = messages ?? [];
    if (this.messages.length > MAX_MESSAGES) {
      throw new Problem('too_large', `${listField} may hold ${MAX_MESSAGES} items; leave out the oldest`);
    }
    const others = [...members].filter(([name]) => name !== listField || !messages);
    this.head = Json.trusted(`{${others.map(([name, value]) => `${JSON.stringify(name)}:${value.text}`).join()}}`);
    this.firstNew = this.findFirstNew();
  }

  get model(): string | undefined {
    return stringAt(this.body, 'model');
  }

  get isStreamed(): boolean {
    return this.body.get('stream')?.text === 'true';
  }

  /** The app's own id for the person, in the fields that providers have for it. */
  get userId(): string | undefined {
    const { body } = this;
    return stringAt(body, 'safety_identifier') ?? stringAt(body, 'user') ?? stringAt(body, 'metadata', 'user_id');
  }

  /** Unset if the request leaves it to the provider. */
  get maxTokens(): number | undefined {
    const { body } = this;
    const limit = (body.get('max_tokens') ?? body.get('max_completion_tokens') ?? body.get('max_output_tokens'))?.value;
    return typeof limit === 'number' && limit > 0 ? Math.min(Math.ceil(limit), MAX_ANSWER_TOKENS) : undefined;
  }

  at(index: number): Json {
    return index === HEAD ? this.head : (this.messages[index] as Json);
  }

  partsAt(index: number): RequestPart[] {
    let parts = this.parts.get(index);
    if (parts) return parts;
    const { format } = this;
    const message = this.at(index);
    if (message.kind !== 'object' && !format.listsTexts) {
      throw invalidField(`${format.listField}[${index}]`, `${format.listField}[${index}] must be an object`);
    }
    parts = index === HEAD ? format.partsOfHead(message) : format.partsOf(message);
    this.parts.set(index, parts);
    return parts;
  }

  /** The head and the messages from this one on. */
  indexesFrom(first: number): number[] {
    return [HEAD, ...Array.from({ length: this.messages.length - first }, (_, offset) => first + offset)];
  }

  /** The first thing that the user said. */
  opening(): Part | undefined {
    for (let index = HEAD; index < this.messages.length; index++) {
      const part = this.partsAt(index).find(({ kind }) => kind === 'user');
      if (part) return part;
    }
    return undefined;
  }

  /** The end of the last text in the model's turn before this message. Quick when asked in the messages' order. */
  answerBefore(index: number): string | undefined {
    const { answersBefore } = this;
    let answer: string | undefined;
    let hasReachedTurn = false;
    for (let at = index - 1; at >= 0 && answer === undefined; at--) {
      if (!hasReachedTurn && answersBefore.has(at + 1)) {
        answer = answersBefore.get(at + 1);
        break;
      }
      const isModelTurn = this.format.isModelTurn(this.at(at));
      if (hasReachedTurn && !isModelTurn) break;
      hasReachedTurn ||= isModelTurn;
      const part = this.partsAt(at).findLast(({ kind }) => kind === 'answer');
      answer = textOfContent(part?.value.value)?.slice(-ANSWER_END_LENGTH);
    }
    answersBefore.set(index, answer);
    return answer;
  }

  /** The call that a result answers. Most follow their call at once, and a few come some turns later. */
  findCall(index: number, callId: string | undefined): Part | undefined {
    for (let at = index - 1; at >= 0 && at >= index - MAX_CALL_DISTANCE; at--) {
      const call = this.partsAt(at).find((part) => part.kind === 'call' && part.callId === callId);
      if (call) return call;
    }
    return undefined;
  }

  /** Where the history ended in this request and in the few before it, the longest first. */
  checkpoints(scope: string): Checkpoint[] {
    const counts = this.firstNew > 0 ? [this.firstNew] : [];
    for (let at = this.firstNew - 1; at > 0 && counts.length < CHECKPOINTS; at--) {
      if (this.format.isModelTurn(this.at(at - 1)) && !this.format.isModelTurn(this.at(at))) counts.unshift(at);
    }
    const checkpoints: Checkpoint[] = [];
    const hash = counts.length > 0 ? createHash('sha256').update(scope) : undefined;
    for (const count of counts) {
      const texts = this.messages.slice(checkpoints[0]?.count ?? 0, count).map(({ text }) => text);
      checkpoints.unshift({ count, hash: hash?.update(texts.join('')).copy().digest('base64') as string });
    }
    return checkpoints;
  }

  /** A message as hooks left it, less what the provider would refuse for that. Undefined if nothing is left. */
  mendTurn(index: number, judged: Json): Json | undefined {
    const { mendTurn, isModelTurn } = this.format;
    const original = this.at(index);
    return mendTurn && index !== HEAD && isModelTurn(original)
      ? mendTurn(judged, original, this.messages[index + 1])
      : judged;
  }

  /** The body with its head and some messages replaced, or removed (undefined). */
  with(changes: ReadonlyMap<number, Json | undefined>): Json {
    const { body, format, head } = this;
    const edits = new Map<string, Json | undefined>();
    const changedHead = changes.get(HEAD);
    if (changedHead) {
      for (const name of head.members()?.keys() ?? []) edits.set(name, undefined);
      for (const [name, value] of changedHead.members() ?? []) edits.set(name, value);
    }
    if (changes.size > (changedHead ? 1 : 0))
      edits.set(format.listField, body.get(format.listField)?.editItems(changes));
    return body.edit(edits);
  }

  /** A turn of the model at the very end is the start of its answer, which the client gives it, and does not count. */
  private findFirstNew(): number {
    const { messages, format } = this;
    const last = messages.findLastIndex((message) => !format.isModelTurn(message));
    let first = messages.findLastIndex((message, index) => index < last && format.isModelTurn(message)) + 1;
    while (first < messages.length && this.partsAt(first)[0]?.kind === 'system') first++;
    return first;
  }
}
