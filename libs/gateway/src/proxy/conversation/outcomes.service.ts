import { Injectable } from '@nestjs/common';
import { Json, stringify, userIdOf } from '#contracts';
import { type Part, plainContent, type ProxyRequest } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { ConversationHooks } from './conversation-hooks.js';
import type { CallFacts } from './part-events.js';
import { ProxyRecordsStore } from './proxy-records.store.js';

/** What became of a part: what the model gets for it, each time that the client sends it. */
export interface Outcome {
  value: Json;
  context?: string[];
  isBlocked?: boolean;
  /** It starts with a message that was blocked before, which is withheld. Hooks judged only the rest. */
  hasBlockedStart?: boolean;
  /** The hooks that have judged it, each as its id and revision. */
  seenBy?: string[];
}

/** A part, and its message in a request. The answer that is being given has neither. */
export interface PlacedPart {
  part: Part;
  request?: ProxyRequest;
  index?: number;
}

type OutcomeRecord = Omit<Outcome, 'value'> & { /** Unset: unchanged. */ value?: string };

interface CallRecord {
  toolName?: string;
  input: string;
  context: string[];
}

/** Each start of a message that is looked up must be hashed, so a large message has fewer. */
const MAX_STARTS = 16;
const STARTS_LENGTH = 8 * 1024 * 1024;

/** Remembers what hooks and people decided of the parts of conversations. */
@Injectable()
export class OutcomesService {
  constructor(private readonly records: ProxyRecordsStore) {}

  async recall(exchange: Exchange, parts: readonly PlacedPart[]): Promise<Map<Part, Outcome>> {
    const keys = parts.map((placed) => this.keyOf(exchange, placed));
    const records = await this.records.find<OutcomeRecord>(keys);
    const outcomes = new Map<Part, Outcome>();
    for (const [at, { part }] of parts.entries()) {
      const record = records.get(keys[at] as string);
      if (record)
        outcomes.set(part, { ...record, value: record.value === undefined ? part.value : Json.trusted(record.value) });
    }
    return outcomes;
  }

  /** What a user's message adds to a blocked one with which it starts. Undefined if it starts with none. */
  async afterBlockedStart(exchange: Exchange, placed: PlacedPart): Promise<Json | undefined> {
    const { part } = placed;
    const blocks = part.value.items() ?? [];
    const length = Math.min(blocks.length - 1, MAX_STARTS, Math.ceil(STARTS_LENGTH / part.value.text.length));
    const counts = Array.from({ length }, (_, at) => blocks.length - 1 - at);
    const starts = counts.map((count) => ({ ...part, value: plainContent(Json.of(blocks.slice(0, count))) }));
    const remembered = await this.recall(
      exchange,
      starts.map((start) => ({ ...placed, part: start })),
    );
    const count = counts[starts.findIndex((start) => remembered.get(start)?.isBlocked)];
    return count === undefined ? undefined : plainContent(Json.of(blocks.slice(count)));
  }

  /** Does nothing for an outcome that a dry run would give again. */
  async remember(exchange: Exchange, placed: PlacedPart, outcome: Outcome, eventId: string): Promise<void> {
    const { tenantId, config } = exchange.caller;
    const hooks = ConversationHooks.of(config);
    const seenBy = outcome.seenBy ?? hooks.revisions(placed.part.kind);
    // A blocked message is always kept: it may come again among the new ones, since no answer followed it.
    const isNeeded =
      outcome.isBlocked ||
      outcome.hasBlockedStart ||
      outcome.context?.length ||
      (!hooks.areRepeatable && seenBy.length > 0);
    if (!isNeeded) return;
    const value = outcome.value === placed.part.value ? undefined : outcome.value.text;
    await this.records.save(tenantId, this.keyOf(exchange, placed), eventId, { ...outcome, value, seenBy });
  }

  /** For a call whose result will need what the history does not say. */
  rememberCall(exchange: Exchange, call: Part, context: string[], eventId: string): Promise<void> {
    const record: CallRecord = { toolName: call.toolName, input: call.value.text, context };
    return this.records.save(exchange.caller.tenantId, this.callKeyOf(exchange, call.callId), eventId, record);
  }

  async recallCall(
    exchange: Exchange,
    callId: string | undefined,
  ): Promise<(CallFacts & { context: string[] }) | undefined> {
    const record = await this.records.findOne<CallRecord>(this.callKeyOf(exchange, callId));
    return record && { toolName: record.toolName, value: Json.trusted(record.input), context: record.context };
  }

  private callKeyOf({ caller, customerId, sessionKey }: Exchange, callId: string | undefined): string {
    return this.records.keyOf(caller.tenantId, 'call', customerId, sessionKey, callId);
  }

  /** The same words may be said twice in a session, so a user's message is also known by the answer that it follows. */
  private keyOf(
    { caller, customerId, sessionKey, metadata }: Exchange,
    { part, request, index = 0 }: PlacedPart,
  ): string {
    const { kind, value, callId } = part;
    const before = kind === 'user' ? request?.answerBefore(index) : undefined;
    // Clients write the model's parts again, with other spaces and escapes. Taking out a cache marker changes spaces too.
    const text =
      kind === 'answer' || kind === 'thinking' || kind === 'call' ? stringify(value.value) : value.minified();
    const owner = [customerId, sessionKey, userIdOf(metadata)];
    return this.records.keyOf(caller.tenantId, kind, ...owner, callId, before, text);
  }
}
