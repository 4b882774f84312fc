import { hash, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Json } from '#contracts';
import { Blocked, chatFormat, embeddingsFormat, parseToolInput, type Part, ProxyRequest, stringAt } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { CustomerCacheStore, USER_TEXT_TYPES } from '../../tenancy/index.js';
import { ConversationHooks } from '../conversation/conversation-hooks.js';
import { type AnswerOptions, ConversationService, SESSION_ID_LENGTH } from '../conversation/conversation.service.js';
import { ExtrasService } from '../conversation/extras.service.js';
import { ProxyRecordsStore } from '../conversation/proxy-records.store.js';
import type { GuardrailCall, ToolCall } from './guardrail-call.js';
import type { LiteLlmVerdictDto } from './litellm.dto.js';
import { planRewrite, type RewritePlan } from './request-rewrite.js';

/** What is known of one of LiteLLM's calls to a model. It posts the answer without the request. */
interface CallRecord {
  sessionKey?: string;
  model?: string;
  /** How much of the answer has been stored. A stream that LiteLLM does not hold comes again each time that it grows. */
  stored?: { texts: { length: number; hash: string }[]; calls: string[] };
}

type Changes = Omit<LiteLlmVerdictDto, 'action' | 'blocked_reason'>;

/** Each is searched for in the whole conversation. */
const MAX_CHANGED_STRAYS = 100;
const SET_UP = 'add the policy and the header Hookline-Streams to its config, as in docs/litellm.md';

/** Takes what LiteLLM is about to send or pass on through the same hooks as the model proxy's traffic. */
@Injectable()
export class LiteLlmService {
  constructor(
    private readonly conversation: ConversationService,
    private readonly extras: ExtrasService,
    private readonly records: ProxyRecordsStore,
    private readonly customers: CustomerCacheStore,
  ) {}

  /** Throws `Blocked` if hooks block it, or change it in a way that LiteLLM would not apply. */
  async judge(exchange: Exchange, call: GuardrailCall, holdsStreams: boolean): Promise<LiteLlmVerdictDto> {
    if (exchange.customerId !== undefined) await this.customers.admit(exchange.caller.tenantId, exchange.customerId);
    const changes = await (call.isAnswer
      ? this.judgeAnswer(exchange, call, holdsStreams)
      : this.judgeRequest(exchange, call));
    return { action: Object.values(changes).some(Boolean) ? 'GUARDRAIL_INTERVENED' : 'NONE', ...changes };
  }

  private async judgeRequest(exchange: Exchange, call: GuardrailCall): Promise<Changes> {
    const { messages, tools } = call;
    if (!messages) return this.judgeLooseTexts(exchange, call);
    const request = new ProxyRequest(chatFormat, Json.of({ messages, tools }));
    exchange.sessionKey ??= this.sessionOf(exchange, call, request);
    const { body, reply, eventId } = await this.conversation.judgeRequest(exchange, request);
    if (reply !== undefined) throw new Blocked(await this.replyAsReason(exchange, reply));
    const plan = planRewrite(call.texts, request.messages, body.get('messages')?.items() ?? []);
    const texts = await this.redactStrays(exchange, plan);
    await this.checkStrayCalls(exchange, call, request);
    await this.save(exchange, call, eventId, { sessionKey: exchange.sessionKey, model: call.facts.model });
    return {
      texts: plan.messages ? undefined : ifChanged(texts, call.texts),
      structured_messages: plan.messages && Json.of(plan.messages),
      tools: body.get('tools')?.text === tools?.text ? undefined : body.get('tools'),
    };
  }

  /** Embeddings and the like are no turn of a conversation, and raise no event. */
  private async judgeLooseTexts(exchange: Exchange, call: GuardrailCall): Promise<Changes> {
    const request = new ProxyRequest(embeddingsFormat, Json.of({ input: call.texts, tools: call.tools }));
    const body = await this.conversation.dryRunRequest(exchange, request);
    await this.checkStrayCalls(exchange, call);
    const texts = body.get('input')?.value as string[];
    const tools = body.get('tools');
    return { texts: ifChanged(texts, call.texts), tools: tools?.text === call.tools?.text ? undefined : tools };
  }

  /** Apps with different keys of LiteLLM share one key of Hookline, and must not share sessions. */
  private sessionOf(exchange: Exchange, { ids }: GuardrailCall, request: ProxyRequest): string {
    const id = this.records.keyOf(exchange.caller.tenantId, this.conversation.sessionOf(exchange, request), ids.key);
    return `litellm:${id.slice(0, SESSION_ID_LENGTH)}`;
  }

  /** LiteLLM cannot answer in the model's place. The app reads the reason, so that passes the hooks on answers. */
  private async replyAsReason(exchange: Exchange, reply: string): Promise<string> {
    if (reply === '') return 'muted by a Hookline hook';
    const { value, blocked } = await this.conversation.judgeAnswerPart(exchange, answerPart(reply));
    return blocked ?? (value.value as string);
  }

  /** Gives the plan's texts, with the rules applied to those that are in no message. */
  private async redactStrays(exchange: Exchange, { texts, strays, messages, changed }: RewritePlan): Promise<string[]> {
    const redact = this.extras.redactor(exchange, USER_TEXT_TYPES, 'user');
    if (!redact || strays.length === 0) return texts;
    const redacted = (await redact(Json.of(strays.map((index) => texts[index])))).value as string[];
    const result = [...texts];
    for (const [at, index] of strays.entries()) result[index] = redacted[at] as string;
    if (!messages) return result;
    // LiteLLM now ignores `texts`. That is harmless only for the pieces of a message that it joined into one text.
    const lost = texts.filter((text, index) => text !== result[index]);
    if (lost.length > MAX_CHANGED_STRAYS || !lost.every((text) => changed.some((whole) => whole.includes(text)))) {
      throw cannotApply('both a message and a text outside the messages');
    }
    return result;
  }

  /** Calls that are in no message, such as those that a provider ran itself, cannot be changed at all. */
  private async checkStrayCalls(exchange: Exchange, call: GuardrailCall, request?: ProxyRequest): Promise<void> {
    const redact = this.extras.redactor(exchange, [...USER_TEXT_TYPES, 'tool.pre_execute'], 'user');
    if (!redact || call.toolCalls.length === 0) return;
    const inMessages = request?.messages.flatMap((message) => message.get('tool_calls')?.items() ?? []);
    const known = new Set(inMessages?.map((each) => stringAt(each, 'id')));
    const inputs = Json.of(call.toolCalls.flatMap((each) => (known.has(each.id) ? [] : each.arguments)));
    if (inputs.items()?.length && (await redact(inputs)).text !== inputs.text)
      throw cannotApply('an earlier tool call');
  }

  private async judgeAnswer(exchange: Exchange, call: GuardrailCall, holdsStreams: boolean): Promise<Changes> {
    const key = this.keyOf(exchange, call);
    const record = (key === undefined ? undefined : await this.records.findOne<CallRecord>(key)) ?? {};
    exchange.sessionKey ??= record.sessionKey ?? `litellm:${call.ids.trace ?? randomUUID()}`;
    // An answer has the provider's name for the model, or none. Filters go by the name that the app used.
    if (record.model !== undefined) exchange.metadata = exchange.metadata.with('model', Json.of(record.model));
    const hooks = ConversationHooks.of(exchange.caller.config);
    if (record.stored && hooks.revisions('answer').length + hooks.revisions('call').length > 0) {
      throw new Blocked(`LiteLLM is sending this stream before hooks have judged it; ${SET_UP}`);
    }

    let eventId: string | undefined;
    const options: AnswerOptions = { remembersCalls: true, onEvent: (_, event) => void (eventId = event.eventId) };
    const texts: string[] = [];
    for (const [index, text] of call.texts.entries()) {
      const before = record.stored?.texts[index];
      const start = before && before.hash === hashOf(text.slice(0, before.length)) ? before.length : 0;
      texts.push(text.slice(0, start) + (await this.judgeText(exchange, text.slice(start), options)));
    }
    const changed = ifChanged(texts, call.texts);
    if (changed && !holdsStreams)
      throw new Blocked(`hooks changed the answer, and LiteLLM may not apply that; ${SET_UP}`);
    const calls = call.toolCalls.filter((each) => !record.stored?.calls.includes(callHashOf(each)));
    // Together, so that a person is asked about all of them at once.
    const reasons = await Promise.all(calls.map((each) => this.judgeToolCall(exchange, each, options)));
    if (reasons.some(Boolean)) throw new Blocked(reasons.filter(Boolean).join('\n'));

    const stored = {
      texts: call.texts.length > 0 ? call.texts.map(fingerprintOf) : (record.stored?.texts ?? []),
      calls: [...(record.stored?.calls ?? []), ...calls.map(callHashOf)],
    };
    await this.save(exchange, call, eventId, { ...record, sessionKey: exchange.sessionKey, stored });
    return { texts: changed };
  }

  private async judgeText(exchange: Exchange, text: string, options: AnswerOptions): Promise<string> {
    if (text === '') return text;
    const { value, blocked } = await this.conversation.judgeAnswerPart(exchange, answerPart(text), true, options);
    if (blocked !== undefined) throw new Blocked(blocked);
    return value.value as string;
  }

  /** Gives the reason if the call must not reach the app. LiteLLM can neither leave one out nor change it. */
  private async judgeToolCall(exchange: Exchange, call: ToolCall, options: AnswerOptions): Promise<string | undefined> {
    const parsed = parseToolInput(call.arguments);
    const part: Part = { kind: 'call', value: parsed ?? Json.of(call.arguments), callId: call.id, toolName: call.name };
    const { value, blocked } = await this.conversation.judgeAnswerPart(exchange, part, parsed !== undefined, options);
    const reason = blocked ?? (value.equals(part.value) ? undefined : cannotApply('its input').message);
    return reason && `The call of the tool "${call.name}" was not allowed: ${reason}`;
  }

  private async save(
    exchange: Exchange,
    call: GuardrailCall,
    eventId: string | undefined,
    record: CallRecord,
  ): Promise<void> {
    const key = this.keyOf(exchange, call);
    if (key !== undefined && eventId !== undefined)
      await this.records.save(exchange.caller.tenantId, key, eventId, record);
  }

  private keyOf({ caller, customerId }: Exchange, { ids }: GuardrailCall): string | undefined {
    if (ids.call === undefined) return undefined;
    return this.records.keyOf(caller.tenantId, 'litellm', caller.actor.id, customerId, ids.key, ids.trace, ids.call);
  }
}

function answerPart(text: string): Part {
  return { kind: 'answer', value: Json.of(text) };
}

function ifChanged(texts: string[], originals: readonly string[]): string[] | undefined {
  return texts.some((text, index) => text !== originals[index]) ? texts : undefined;
}

function cannotApply(what: string): Blocked {
  return new Blocked(`hooks changed ${what}, which LiteLLM cannot apply`);
}

function hashOf(text: string): string {
  return hash('sha256', text, 'base64');
}

function fingerprintOf(text: string): { length: number; hash: string } {
  return { length: text.length, hash: hashOf(text) };
}

function callHashOf({ id, name }: ToolCall): string {
  return hashOf(JSON.stringify([id, name]));
}
