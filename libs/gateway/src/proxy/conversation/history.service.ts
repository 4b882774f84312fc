// Makes the request that goes to the model. Clients send the whole history each time, with the originals, so every
// earlier part must be changed again just as it was when it was new.
//
// A part gets its remembered outcome, if it has one. Hooks that have not seen it judge it in a dry run. What a message
// holds besides its parts, and the request's other fields, pass the rules on users' text. The result is cached by a hash
// of the history, so the next request of the conversation pays only for the turn that was added.

import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { wrapInTag } from '#agent';
import { Json } from '#contracts';
import { Pacer } from '#hooks';
import {
  Blocked,
  HEAD,
  keepProtocolFields,
  OWN_MARK,
  type Part,
  type ProxyRequest,
  withParts,
  withTexts,
} from '#proxy';
import { type Exchange, GateService } from '../../events/index.js';
import { tryLater } from '../../infra/index.js';
import { USER_TEXT_TYPES } from '../../tenancy/index.js';
import { ConversationHooks } from './conversation-hooks.js';
import { ExtrasService } from './extras.service.js';
import { type Outcome, OutcomesService, type PlacedPart } from './outcomes.service.js';
import { type CallFacts, stepOf, valueIn, withheldValue } from './part-events.js';

/** By index, the messages that differ from the client's. Undefined: it is left out. */
type Changes = Map<number, Json | undefined>;

const CACHE_BYTES = 16 * 1024 * 1024;
const ENTRY_BYTES = 200;
const DRY_RUNS_AT_ONCE = 8;
const BLANK = Json.of('');

/** What the request's new parts came to. With no `eventId`, nothing of the request is stored. */
export interface NewOutcomes {
  outcomes: Map<Part, Outcome>;
  eventId?: string;
}

@Injectable()
export class HistoryService {
  private readonly cache = new LRUCache<string, Changes>({
    maxSize: CACHE_BYTES,
    maxEntrySize: CACHE_BYTES / 8,
    sizeCalculation: (changes): number =>
      [...changes.values()].reduce((sum, json) => sum + ENTRY_BYTES + (json?.text.length ?? 0), ENTRY_BYTES),
  });

  constructor(
    private readonly gate: GateService,
    private readonly outcomes: OutcomesService,
    private readonly extras: ExtrasService,
  ) {}

  /** The body to send. Throws `Blocked` if hooks block the system prompt. */
  async rewrite(exchange: Exchange, request: ProxyRequest, { outcomes, eventId }: NewOutcomes): Promise<Json> {
    const hooks = ConversationHooks.of(exchange.caller.config);
    if (hooks.isEmpty && !request.body.text.includes(OWN_MARK)) return request.body;
    const scope = scopeOf(exchange, request, hooks);
    const checkpoints = request.checkpoints(scope);
    const known = checkpoints.find((checkpoint) => this.cache.has(checkpoint.hash));
    const from = known?.count ?? 0;
    const changes = before(from, known && this.cache.get(known.hash));
    // A head that holds the user's message is different each time.
    const isPlainHead = request.partsAt(HEAD).every(({ kind }) => kind === 'system');
    const headHash = isPlainHead ? hash('sha256', `head${scope}${request.at(HEAD).text}`, 'base64') : undefined;
    const knownHead = headHash === undefined ? undefined : this.cache.get(headHash);
    if (knownHead?.has(HEAD)) changes.set(HEAD, knownHead.get(HEAD));

    const indexes = request.indexesFrom(from).slice(knownHead ? 1 : 0);
    const pacer = new Pacer(exchange.caller.tenantId);
    const earlier: PlacedPart[] = [];
    const untouched = new Set<number>();
    for (const index of indexes) {
      if (pacer.due) await pacer.pause();
      const isEarlier = index === HEAD ? isPlainHead : index < request.firstNew;
      if (isEarlier && hooks.leaveAlone(request, index)) untouched.add(index);
      else for (const part of request.partsAt(index)) if (!outcomes.has(part)) earlier.push({ part, request, index });
    }
    if (earlier.length > 0) await this.judgeEarlier(exchange, earlier, { outcomes, eventId }, pacer);
    for (const index of indexes) {
      if (pacer.due) await pacer.pause();
      const judged = untouched.has(index)
        ? request.at(index)
        : await this.rewriteMessage(exchange, request, index, outcomes);
      const message = request.mendTurn(index, judged);
      // A copy, since a slice of the body would keep all of that in the cache.
      if (message !== request.at(index)) changes.set(index, message && Json.trusted(structuredClone(message.text)));
    }

    // What was judged for a request that stores nothing is not remembered, so it must not be cached either.
    if (eventId !== undefined || hooks.areRepeatable) {
      // They share one map, of which each reads only its own start.
      const ofHistory = before(request.firstNew, changes);
      for (const { count, hash: key } of checkpoints) if (count > from) this.cache.set(key, ofHistory);
      if (headHash && !knownHead) this.cache.set(headHash, new Map([...changes].filter(([index]) => index === HEAD)));
    }
    return request.with(changes);
  }

  /** The call that a result answers: from the history, or else as it was remembered. */
  private async findCall(exchange: Exchange, { part, request, index = 0 }: PlacedPart): Promise<CallFacts | undefined> {
    return request?.findCall(index, part.callId) ?? this.outcomes.recallCall(exchange, part.callId);
  }

  private async judgeEarlier(exchange: Exchange, parts: PlacedPart[], into: NewOutcomes, pacer: Pacer): Promise<void> {
    const hooks = ConversationHooks.of(exchange.caller.config);
    const { areRepeatable } = hooks;
    const recorded = areRepeatable ? parts.filter(({ part }) => hooks.mayHoldBlocked(part)) : parts;
    const remembered = await this.outcomes.recall(exchange, recorded);
    const judge = async (placed: PlacedPart): Promise<void> => {
      if (pacer.due) await pacer.pause();
      const known = remembered.get(placed.part) ?? { value: placed.part.value };
      const outcome = known.isBlocked ? known : await this.dryRun(exchange, placed, known);
      into.outcomes.set(placed.part, outcome);
      if (outcome === known || areRepeatable || into.eventId === undefined) return;
      await this.outcomes.remember(exchange, placed, outcome, into.eventId);
    };
    if (areRepeatable) {
      for (const placed of parts) await judge(placed);
      return;
    }
    const limit = pLimit(DRY_RUNS_AT_ONCE);
    await limit.map(parts, judge).finally(() => limit.clearQueue());
  }

  /** Asks the hooks that have not seen the part. Returns `known` itself if there are none. */
  private async dryRun(exchange: Exchange, placed: PlacedPart, known: Outcome): Promise<Outcome> {
    const hooks = ConversationHooks.of(exchange.caller.config);
    const part = { ...placed.part, value: known.value };
    const { kind } = part;
    const skipHookIds = hooks.toSkip(kind, known.seenBy);
    if (!skipHookIds) return known;
    if (!hooks.areRepeatable) exchange.gone().throwIfAborted();
    const call = kind === 'result' ? await this.findCall(exchange, placed) : undefined;
    const { blocked, hasFailed, verdict, data } = await this.gate.dryRun(exchange, stepOf(part, call, { skipHookIds }));
    // Withholding it would change the conversation for good, over a fault that may be gone in a moment.
    const isTransient = hasFailed && (!hooks.areRepeatable || blocked?.includes('timed out'));
    if (isTransient) throw tryLater(`${placeOf(placed)} could not be judged: ${blocked}`);
    if (blocked !== undefined && kind === 'system') throw new Blocked(`${placeOf(placed)} is blocked: ${blocked}`);
    // Nobody is asked about the past. The model may see again what it wrote or was given, and the app's own prompt.
    const needsApproval = verdict === 'ask' && !known.seenBy && (kind === 'user' || kind === 'result');
    const reason = blocked ?? (needsApproval ? 'nobody approved it' : undefined);
    if (reason !== undefined) return { value: withheldValue(kind, reason), isBlocked: true };
    return { value: valueIn(data, part), context: known.context };
  }

  private async rewriteMessage(
    exchange: Exchange,
    request: ProxyRequest,
    index: number,
    outcomes: ReadonlyMap<Part, Outcome>,
  ): Promise<Json> {
    const original = request.at(index);
    const parts = request.partsAt(index);
    const finalValue = (part: Part): Json => {
      const { value, context = [] } = outcomes.get(part) as Outcome;
      return withTexts(
        value,
        context.map((text) => wrapInTag('context', text)),
      );
    };
    const changed = parts.filter((part) => finalValue(part) !== part.value);
    const judged = withParts(original, changed, finalValue);
    const isModelTurn = index !== HEAD && request.format.isModelTurn(original);
    // A client can put anything in the model's turns, so those pass the rules on users' text too.
    const own = isModelTurn ? [] : parts;
    const redact = isRoleAndContent(original, own)
      ? undefined
      : this.extras.redactor(exchange, USER_TEXT_TYPES, 'user');
    if (!redact) return judged;
    const extras = withParts(judged, own, () => BLANK);
    const redacted = keepProtocolFields(await redact(extras), extras);
    return redacted.text === extras.text ? judged : withParts(redacted, own, finalValue);
  }
}

/** All that the outcome of a history depends on, besides its text. */
function scopeOf(
  { caller, customerId, sessionKey, metadata }: Exchange,
  request: ProxyRequest,
  hooks: ConversationHooks,
): string {
  const session = hooks.areRepeatable ? [] : [customerId, sessionKey, metadata.text, caller.actor.id];
  return JSON.stringify([caller.tenantId, caller.config.version, request.format.name, ...session]);
}

function before(count: number, changes: Changes | undefined): Changes {
  return new Map([...(changes ?? [])].filter(([index]) => index !== HEAD && index < count));
}

/** Most messages have nothing but their one part. */
function isRoleAndContent(message: Json, parts: readonly Part[]): boolean {
  const isWhole = parts.length === 1 && parts[0]?.value.text === message.get('content')?.text;
  return (
    isWhole && message.members()?.size === 2 && /^"(?:user|system|developer)"$/.test(message.get('role')?.text ?? '')
  );
}

function placeOf({ request, index }: PlacedPart): string {
  if (index !== HEAD) return `${request?.format.listField}[${index}]`;
  return request?.format.listsTexts ? 'the input' : 'the system prompt';
}
