import { Injectable } from '@nestjs/common';
import { Json, userIdOf } from '#contracts';
import {
  type AnswerHost,
  ANSWER_TYPES,
  Blocked,
  HEAD,
  type Judgement,
  type Part,
  type ProxyRequest,
  stringAt,
} from '#proxy';
import { type Exchange, type GateDecision, GateService, type GateStep } from '../../events/index.js';
import { ConfigCacheStore, RedactionService, type TenantConfig } from '../../tenancy/index.js';
import { placeholderOf } from '../exchange.js';
import { ConversationHooks } from './conversation-hooks.js';
import { ExtrasService } from './extras.service.js';
import { HistoryService, type NewOutcomes } from './history.service.js';
import { type Outcome, OutcomesService, type PlacedPart } from './outcomes.service.js';
import {
  type CallFacts,
  dataOf,
  PART_EVENTS,
  stepOf,
  valueIn,
  withheldValue,
  withStartWithheld,
} from './part-events.js';
import { ProxyRecordsStore } from './proxy-records.store.js';

/** A request that has passed the hooks. */
export interface JudgedRequest {
  /** What goes to the model. */
  body: Json;
  /** Set if the model is not to be called: a hook's reply, or nothing for a message that is muted. */
  reply?: string;
  /** Its first event. */
  eventId?: string;
}

export interface AnswerOptions {
  /** The next request may hold a call's result without the call. */
  remembersCalls?: boolean;
  /** Called for each event of the answer. */
  onEvent?(part: Part, decision: GateDecision): void;
}

const OPENING_LENGTH = 16_384;
export const SESSION_ID_LENGTH = 22;
const NOT_JSON = "its arguments are not valid JSON, so Hookline's hooks cannot judge them";

/** Raises the events of a conversation between an app and a model, whichever way it came in. */
@Injectable()
export class ConversationService {
  constructor(
    private readonly gate: GateService,
    private readonly history: HistoryService,
    private readonly outcomes: OutcomesService,
    private readonly records: ProxyRecordsStore,
    private readonly extras: ExtrasService,
    private readonly redaction: RedactionService,
    private readonly configs: ConfigCacheStore,
  ) {}

  /** For a request that names no session. Every request of a conversation starts with the same message. */
  sessionOf({ caller, metadata }: Exchange, request: ProxyRequest): string {
    const opening = (request.opening()?.value ?? request.at(HEAD)).minified();
    const names = [
      caller.actor.id,
      userIdOf(metadata),
      // Codex opens all its conversations alike, and tells them apart by this.
      stringAt(request.body, 'prompt_cache_key'),
      opening.slice(0, OPENING_LENGTH),
      opening.slice(OPENING_LENGTH).slice(-OPENING_LENGTH),
    ];
    return `proxy:${this.records.keyOf(caller.tenantId, 'session', ...names).slice(0, SESSION_ID_LENGTH)}`;
  }

  /**
   * Raises events for what is new in the request. Throws `Blocked` if hooks block a new message. Afterwards the
   * exchange's caller has the configuration that is current.
   */
  async judgeRequest(exchange: Exchange, request: ProxyRequest): Promise<JudgedRequest> {
    const judged: NewOutcomes = { outcomes: new Map() };
    let reply: string | undefined;
    for (const placed of await this.findNewParts(exchange, request)) {
      const { decision, outcome } = await this.judgeNew(exchange, placed);
      judged.eventId ??= decision.eventId;
      judged.outcomes.set(placed.part, outcome);
      if (placed.part.kind !== 'user') continue;
      if (decision.blocked !== undefined) throw new Blocked(decision.blocked);
      reply = decision.reply ?? (decision.verdict === 'mute' ? '' : undefined);
    }
    if (judged.eventId === undefined) await this.confirmConfig(exchange);
    const { eventId } = judged;
    if (reply !== undefined) return { body: request.body, reply, eventId };
    return { body: await this.history.rewrite(exchange, request, judged), eventId };
  }

  /** The body as the model would get it, for a request that is no turn of a conversation. Nothing is stored. */
  async dryRunRequest(exchange: Exchange, request: ProxyRequest): Promise<Json> {
    await this.confirmConfig(exchange);
    return this.history.rewrite(exchange, request, { outcomes: new Map() });
  }

  /** Raises the events of a part of the model's answer. `isReadable` is false for a call whose input is not JSON. */
  async judgeAnswerPart(
    exchange: Exchange,
    part: Part,
    isReadable = true,
    options: AnswerOptions = {},
  ): Promise<Judgement> {
    // To a filter every field of it would be missing, and a client with a lenient parser might still run it.
    const isRefused = !isReadable && ConversationHooks.of(exchange.caller.config).revisions('call').length > 0;
    const decision = await this.decide(
      exchange,
      stepOf(part, undefined, isRefused ? { refusal: NOT_JSON } : undefined),
    );
    options.onEvent?.(part, decision);
    const { blocked, context, eventId } = decision;
    const value = valueIn(decision.data, part);
    if (blocked !== undefined) return { value, blocked };
    const given = { ...part, value };
    // The client will send back what it is given, and that has passed the hooks.
    const saving = this.outcomes.remember(exchange, { part: given }, { value }, eventId);
    const isCallNeeded = part.kind === 'call' && (options.remembersCalls || context.length > 0);
    await (isCallNeeded
      ? Promise.all([saving, this.outcomes.rememberCall(exchange, given, context, eventId)])
      : saving);
    return { value };
  }

  /** Stores what the client saw of an answer that was cut off. Nobody is asked about it. */
  async recordShown(exchange: Exchange, parts: readonly Part[]): Promise<void> {
    for (const part of parts) await this.gate.decide(exchange, stepOf(part, undefined, { canBlock: false }));
  }

  answerHost(exchange: Exchange, options: AnswerOptions): Omit<AnswerHost, 'send'> {
    return {
      openStream: (kind) => {
        const { types, role } = PART_EVENTS[kind === 'other' ? 'answer' : kind];
        const about = placeholderOf(exchange, types[0] as string, Json.of({ role }));
        return this.redaction.openStream(exchange.caller.config, about, types);
      },
      judge: (part, isReadable) => this.judgeAnswerPart(exchange, part, isReadable, options),
      redact: this.extras.redactor(exchange, ANSWER_TYPES, 'assistant'),
    };
  }

  /** A message that was blocked or muted gets no answer, so it comes again after the model's last turn. It is not new. */
  private async findNewParts(exchange: Exchange, request: ProxyRequest): Promise<PlacedPart[]> {
    const parts = request
      .indexesFrom(request.firstNew)
      .flatMap((index) =>
        request
          .partsAt(index)
          .flatMap((part) => (part.kind === 'user' || part.kind === 'result' ? { part, request, index } : [])),
      );
    const lastIndex = parts.at(-1)?.index ?? HEAD;
    const followed = parts.filter(({ part, index }) => part.kind === 'user' && index < lastIndex);
    if (followed.length === 0 || ConversationHooks.of(exchange.caller.config).isEmpty) return parts;
    const remembered = await this.outcomes.recall(exchange, followed);
    return parts.filter(({ part }) => !remembered.has(part));
  }

  private async judgeNew(
    exchange: Exchange,
    placed: PlacedPart,
  ): Promise<{ decision: GateDecision; outcome: Outcome }> {
    const mayHoldBlocked = ConversationHooks.of(exchange.caller.config).mayHoldBlocked(placed.part);
    const rest = mayHoldBlocked ? await this.outcomes.afterBlockedStart(exchange, placed) : undefined;
    const part = rest ? { ...placed.part, value: rest } : placed.part;
    const call = part.kind === 'result' ? await this.describeCall(exchange, placed) : undefined;
    const decision = await this.decide(exchange, stepOf(part, call));
    const { blocked, data } = decision;
    const outcome: Outcome =
      blocked === undefined
        ? { value: valueIn(data, part), context: [...(call?.context ?? []), ...decision.context] }
        : { value: withheldValue(part.kind, blocked), isBlocked: true };
    if (rest && blocked === undefined)
      Object.assign(outcome, { value: withStartWithheld(outcome.value), hasBlockedStart: true });
    await this.outcomes.remember(exchange, placed, outcome, decision.eventId);
    return { decision, outcome };
  }

  /** The call as a result's event quotes it, and the context that hooks gave for it. */
  private async describeCall(
    exchange: Exchange,
    placed: PlacedPart,
  ): Promise<(CallFacts & { context?: string[] }) | undefined> {
    const { caller } = exchange;
    const { part, request, index = 0 } = placed;
    const inHistory = request?.findCall(index, part.callId);
    const needsRecord = !inHistory || !ConversationHooks.of(caller.config).areRepeatable;
    const remembered = needsRecord ? await this.outcomes.recallCall(exchange, part.callId) : undefined;
    if (!inHistory) return remembered;
    // The client wrote this copy of the input, so it may not have passed the rules on calls.
    const about = placeholderOf(exchange, 'tool.pre_execute', dataOf(inHistory));
    const value = await this.redaction.value(caller.config, about, inHistory.value, 'use');
    return { toolName: inHistory.toolName, value, context: remembered?.context };
  }

  /** A commit checks the configuration, and reloads it if it has changed. All that follows must go by that one. */
  private async decide(exchange: Exchange, step: GateStep): Promise<GateDecision> {
    const decision = await this.gate.decide(exchange, step);
    if (decision.approved !== undefined) await this.confirmConfig(exchange);
    else useConfig(exchange, this.configs.cached(exchange.caller.tenantId) ?? exchange.caller.config);
    return decision;
  }

  private async confirmConfig(exchange: Exchange): Promise<void> {
    useConfig(exchange, await this.configs.required(exchange.caller.tenantId));
  }
}

function useConfig(exchange: Exchange, config: TenantConfig): void {
  if (config === exchange.caller.config) return;
  exchange.caller.recheck(config);
  exchange.caller = { ...exchange.caller, config };
}
