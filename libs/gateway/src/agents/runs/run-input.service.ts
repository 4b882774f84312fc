import { Injectable } from '@nestjs/common';
import type { Ruling } from '#agent';
import { checkEventData, invalidField, Json, newId } from '#contracts';
import type { Rows } from '#platform';
import type { InternalEvent } from '../../delivery/index.js';
import {
  ApprovalsStore,
  EventPublisherService,
  type IngestResult,
  IngestService,
  type ValidatedEvent,
} from '../../events/index.js';
import { type Sender, UsersStore } from '../../tenancy/index.js';
import { decisionFrom } from './ruling.js';
import type { StoredTask } from './run-record.js';
import type { CreateRunDto } from './runs.dto.js';
import { RunsStore } from './runs.store.js';

export type InputOrigin = Pick<InternalEvent, 'ownerId' | 'causes' | 'userKey' | 'producerId' | 'traceparent'> &
  Pick<ValidatedEvent, 'idempotency'>;

/** The parts of a task that the hooks on its input decide. */
export type JudgedInput = Pick<StoredTask, 'input' | 'context' | 'metadata' | 'user' | 'awaitsHistory'>;

export interface Answered {
  eventId: string;
  ruling: Ruling;
  metadata: Json;
}

type RunIds = Pick<Rows.Run, 'id' | 'tenantId' | 'sessionKey' | 'ownerId' | 'agent'> &
  Pick<InternalEvent, 'traceparent' | 'producerId'>;

/** Hooks judge a run's context as this member of the input's data. It is the model's alone, so no event stores it. */
const CONTEXT = 'context';

/** Takes a run's input through the stages of a chat message: `message.receive`, then `message.generate`. */
@Injectable()
export class RunInputService {
  constructor(
    private readonly publisher: EventPublisherService,
    private readonly ingest: IngestService,
    private readonly approvals: ApprovalsStore,
    private readonly runs: RunsStore,
    private readonly users: UsersStore,
  ) {}

  /** The first event, which gives the run its id. What a hook starts is no user's input, and skips `message.receive`. */
  async open(sender: Sender, request: CreateRunDto, agent: string, origin: InputOrigin): Promise<Answered> {
    const { idempotency, ...raising } = origin;
    const isUsers = !origin.causes;
    const data = Json.of({ role: 'user', content: request.input, context: isUsers ? request.context : undefined });
    const id = newId('evt');
    const arrival = await this.publisher.validate(sender.config.tenantId, {
      ...raising,
      id,
      type: isUsers ? 'message.receive' : 'message.generate',
      sessionKey: request.sessionKey ?? runIdOf(id),
      data,
      offRecord: CONTEXT,
      metadata: request.metadata,
      actor: { type: 'run', id: runIdOf(id), name: agent },
    });
    return answerOf(await this.ingest.acceptOne(sender, { ...arrival, idempotency }, data.text.length), data);
  }

  /** Goes on from the first event, as far as the input may go without a person. */
  async judge(
    run: RunIds,
    first: Answered,
    request: CreateRunDto,
    { causes }: InputOrigin,
  ): Promise<JudgedInput & { eventId: string }> {
    const { verdict } = first.ruling;
    if (causes) return this.taskOf(run, first, request.context);
    if (verdict === 'ask') return { ...(await this.taskOf(run, first)), input: first.ruling, awaitsHistory: true };
    if (verdict === 'block') return this.taskOf(run, first);
    const user = await this.users.ofEvent(run.tenantId, first.eventId);
    return this.taskOf(run, await this.joinHistory(run, first.ruling, first.metadata, user?.key));
  }

  /** For a worker: once a person has let an input past `message.receive`, it has its second stage still to go. */
  async afterApproval(row: Rows.Run, task: StoredTask, lease: string): Promise<{ row: Rows.Run; task: StoredTask }> {
    const approval = task.awaitsHistory && (await this.approvals.lookUp(row.tenantId, task.input.approvalId as string));
    if (!approval || approval.status !== 'approved') return { row, task };
    const run = { ...row, traceparent: task.traceparent, producerId: row.id };
    const approved: Ruling = { ...task.input, verdict: 'allow', reason: null, approvalId: undefined };
    const joined = await this.joinHistory(run, approved, Json.trusted(task.metadata), task.user?.key);
    const { eventId, ...judged } = await this.taskOf(run, joined);
    const next = { ...task, ...judged, awaitsHistory: undefined };
    await this.runs.replaceInput({ ...row, lease }, eventId, next);
    return { row: { ...row, eventId }, task: next };
  }

  private async joinHistory(run: RunIds, received: Ruling, metadata: Json, userKey?: string): Promise<Answered> {
    const { id, tenantId, sessionKey, ownerId, agent, traceparent, producerId } = run;
    const data = Json.trusted(received.data);
    const answer = await this.publisher.raise(tenantId, {
      type: 'message.generate',
      sessionKey,
      data,
      offRecord: CONTEXT,
      metadata,
      reply: received.replyText === null ? undefined : { text: received.replyText },
      userKey: userKey ?? null,
      actor: { type: 'run', id, name: agent },
      ownerId,
      traceparent,
      producerId,
      idempotencyKey: `${id}:input`,
    });
    const joined = answerOf(answer, data);
    const { ruling } = joined;
    const muted = received.verdict === 'mute' && ruling.verdict !== 'block' && { verdict: 'mute' as const };
    return {
      ...joined,
      ruling: { ...ruling, ...muted, context: [...new Set([...received.context, ...ruling.context])] },
    };
  }

  private async taskOf(
    { tenantId }: RunIds,
    { eventId, ruling, metadata }: Answered,
    given?: Json,
  ): Promise<JudgedInput & { eventId: string }> {
    const user = await this.users.ofEvent(tenantId, eventId);
    // The text of a blocked input is kept only in its event, where rules can mask it.
    if (ruling.verdict === 'block')
      return { eventId, user, input: { ...ruling, data: '{}', replyText: null }, context: [], metadata: '{}' };
    const data = Json.trusted(ruling.data);
    const context = textsOf(given ?? data.get(CONTEXT));
    return { eventId, user, input: { ...ruling, data: data.without(CONTEXT).text }, context, metadata: metadata.text };
  }
}

/** A run shares its first event's number, so a repeated request, which gets the first event, finds the first run. */
export function runIdOf(eventId: string): string {
  return eventId.replace('evt_', 'run_');
}

export function checkInput(input: Json): void {
  const isEmpty = input.kind === 'array' ? input.items()?.every(isBlank) : input.kind !== 'string' || isBlank(input);
  if (isEmpty || checkEventData('message.generate', Json.of({ content: input })).length > 0) {
    throw invalidField('input', 'input must be text that is not empty, or a list of text and image parts');
  }
}

function answerOf(result: IngestResult, sent: Json): Answered {
  return { eventId: result.eventId, metadata: result.metadata, ruling: decisionFrom(result, sent) };
}

function isBlank(part: Json): boolean {
  const text = (part.get('text') ?? part).value;
  return text === null || (typeof text === 'string' && text.trim() === '');
}

/** Anything but text is given to the model as its JSON. */
function textsOf(context: Json | undefined): string[] {
  const parts = context?.items() ?? (context ? [context] : []);
  return parts
    .flatMap((part) => (part.kind === 'null' ? [] : [part.kind === 'string' ? (part.value as string) : part.text]))
    .filter(Boolean);
}
