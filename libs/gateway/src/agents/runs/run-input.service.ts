import { Injectable } from '@nestjs/common';
import type { Ruling } from '#agent';
import { Json, newId } from '#contracts';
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
import { decisionFrom, type LoadedRun, runIdForEvent, type StoredTask } from './run-record.js';
import type { CreateRunDto } from './runs.dto.js';
import { RunsStore } from './runs.store.js';

type InputOrigin = Pick<InternalEvent, 'ownerId' | 'causes' | 'userKey' | 'producerId' | 'traceparent'> &
  Pick<ValidatedEvent, 'idempotency'>;

/** The parts of a task that the hooks on its input decide. */
type DecidedInput = Pick<StoredTask, 'input' | 'context' | 'metadata' | 'user' | 'awaitsHistory'> & { eventId: string };

/** An event that carried the input, as the hooks left it. */
interface InputEvent {
  eventId: string;
  decision: Ruling;
  metadata: Json;
}

type InputRun = Pick<Rows.Run, 'id' | 'tenantId' | 'sessionKey' | 'ownerId' | 'agent'> &
  Pick<InternalEvent, 'traceparent' | 'producerId'>;

/**
 * Hooks see a run's context as this field of the input's data. It is meant only for the model, so no event stores it.
 */
const CONTEXT_FIELD = 'context';

/**
 * Passes a run's input through the hooks, as the two events that a chat message raises: `message.receive`, then
 * `message.generate`, which adds it to the session's history. If the first needs an approval, the run is stored without
 * the second, and a worker raises that once the approval is given.
 */
@Injectable()
export class RunInputService {
  constructor(
    private readonly publisher: EventPublisherService,
    private readonly ingest: IngestService,
    private readonly approvals: ApprovalsStore,
    private readonly runs: RunsStore,
    private readonly users: UsersStore,
  ) {}

  /**
   * The run's id comes from this event. The input of a hook's run is not from a user, so it skips `message.receive`.
   */
  async raiseFirstEvent(
    sender: Sender,
    request: CreateRunDto,
    agent: string,
    origin: InputOrigin,
  ): Promise<InputEvent> {
    const { idempotency, ...source } = origin;
    const isFromUser = !origin.causes;
    const data = Json.of({ role: 'user', content: request.input, context: isFromUser ? request.context : undefined });
    const id = newId('evt');
    const validated = await this.publisher.validate(sender.config.tenantId, {
      ...source,
      id,
      type: isFromUser ? 'message.receive' : 'message.generate',
      sessionKey: request.sessionKey ?? runIdForEvent(id),
      data,
      offRecord: CONTEXT_FIELD,
      metadata: request.metadata,
      actor: { type: 'run', id: runIdForEvent(id), name: agent },
    });
    return toInputEvent(await this.ingest.acceptOne(sender, { ...validated, idempotency }, data.text.length), data);
  }

  /** Raises the second event, unless the first was the only one, was blocked, or needs an approval. */
  async finishInput(
    run: InputRun,
    first: InputEvent,
    request: CreateRunDto,
    { causes }: InputOrigin,
  ): Promise<DecidedInput> {
    const { verdict } = first.decision;
    if (causes) return this.toTaskInput(run, first, request.context);
    if (verdict === 'ask')
      return { ...(await this.toTaskInput(run, first)), input: first.decision, awaitsHistory: true };
    if (verdict === 'block') return this.toTaskInput(run, first);
    // Hooks cannot change a user whom the request names. They can supply one, which only the stored event shows.
    const userKey =
      this.users.identify(run.tenantId, request.metadata ?? Json.EMPTY_OBJECT) ??
      (await this.users.ofEvent(run.tenantId, first.eventId))?.key;
    return this.toTaskInput(run, await this.raiseGenerateEvent(run, first.decision, first.metadata, userKey));
  }

  /** For a worker: raises the second event of an input whose `message.receive` has since been approved. */
  async finishApprovedInput(row: Rows.Run, task: StoredTask, lease: string): Promise<LoadedRun> {
    const approval = task.awaitsHistory && (await this.approvals.lookUp(row.tenantId, task.input.approvalId as string));
    if (!approval || approval.status !== 'approved') return { row, task };
    const run = { ...row, traceparent: task.traceparent, producerId: row.id };
    const approved: Ruling = { ...task.input, verdict: 'allow', reason: null, approvalId: undefined };
    const generated = await this.raiseGenerateEvent(run, approved, Json.trusted(task.metadata), task.user?.key);
    const { eventId, ...decided } = await this.toTaskInput(run, generated);
    const next = { ...task, ...decided, awaitsHistory: undefined };
    await this.runs.replaceInput({ ...row, lease }, eventId, next);
    return { row: { ...row, eventId }, task: next };
  }

  private async raiseGenerateEvent(
    run: InputRun,
    received: Ruling,
    metadata: Json,
    userKey?: string,
  ): Promise<InputEvent> {
    const { id, tenantId, sessionKey, ownerId, agent, traceparent, producerId } = run;
    const data = Json.trusted(received.data);
    const answer = await this.publisher.raise(tenantId, {
      type: 'message.generate',
      sessionKey,
      data,
      offRecord: CONTEXT_FIELD,
      metadata,
      reply: received.replyText === null ? undefined : { text: received.replyText },
      userKey: userKey ?? null,
      actor: { type: 'run', id, name: agent },
      ownerId,
      traceparent,
      producerId,
      idempotencyKey: `${id}:input`,
    });
    const generated = toInputEvent(answer, data);
    const { decision } = generated;
    const muted = received.verdict === 'mute' && decision.verdict !== 'block' && { verdict: 'mute' as const };
    return {
      ...generated,
      decision: { ...decision, ...muted, context: [...new Set([...received.context, ...decision.context])] },
    };
  }

  private async toTaskInput(
    { tenantId }: InputRun,
    { eventId, decision, metadata }: InputEvent,
    given?: Json,
  ): Promise<DecidedInput> {
    const user = await this.users.ofEvent(tenantId, eventId);
    // The text of a blocked input is kept only in its event, where rules can mask it.
    if (decision.verdict === 'block')
      return { eventId, user, input: { ...decision, data: '{}', replyText: null }, context: [], metadata: '{}' };
    const data = Json.trusted(decision.data);
    const context = contextTexts(given ?? data.get(CONTEXT_FIELD));
    return {
      eventId,
      user,
      input: { ...decision, data: data.without(CONTEXT_FIELD).text },
      context,
      metadata: metadata.text,
    };
  }
}

function toInputEvent(result: IngestResult, sent: Json): InputEvent {
  return { eventId: result.eventId, metadata: result.metadata, decision: decisionFrom(result, sent) };
}

/** Anything but text is given to the model as its JSON. */
function contextTexts(context: Json | undefined): string[] {
  const parts = context?.items() ?? (context ? [context] : []);
  return parts
    .flatMap((part) => (part.kind === 'null' ? [] : [part.kind === 'string' ? (part.value as string) : part.text]))
    .filter(Boolean);
}
