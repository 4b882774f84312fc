import { Injectable } from '@nestjs/common';
import { blockedBecause } from '#agent';
import { checkEventData, invalidField, Json, Problem } from '#contracts';
import type { Causes } from '#hooks';
import { IngestService, type ValidatedEvent } from '../../events/index.js';
import { ConfigCacheStore, recordPatterns, type Sender, UsersStore } from '../../tenancy/index.js';
import { AgentsStore } from '../agents/agents.store.js';
import { RunDevicesService } from '../tools/run-devices.service.js';
import { RunInputService } from './run-input.service.js';
import { type LimitedSession, RunLimitsStore } from './run-limits.store.js';
import { runIdForEvent, type RunRow, type StoredTask } from './run-record.js';
import type { CreateRunDto } from './runs.dto.js';
import { type NewRun, RunsStore } from './runs.store.js';

export interface StartOptions {
  /** The id of the API key, hook or channel that starts the run. */
  ownerId: string;
  /** The API key's scopes. */
  scopes?: readonly string[];
  /** For 24 hours, the same idempotency key and request return the same run. */
  idempotencyKey?: string;
  traceparent?: string;
  /** These five are for a run that a hook starts. */
  causes?: Causes;
  originKey?: string | null;
  userKey?: string | null;
  producerId?: string;
  judging?: boolean;
  /** Lowers the agent's own. */
  timeBudgetMs?: number;
}

/** Starts a run: checks the request, reserves a place, passes the input through the hooks, and queues the run. */
@Injectable()
export class RunStarterService {
  constructor(
    private readonly agents: AgentsStore,
    private readonly runs: RunsStore,
    private readonly limits: RunLimitsStore,
    private readonly devices: RunDevicesService,
    private readonly inputs: RunInputService,
    private readonly configs: ConfigCacheStore,
    private readonly ingest: IngestService,
    private readonly users: UsersStore,
  ) {}

  /**
   * A repeated request gets its first run even if a new one would be refused, say at the limit or with its agent
   * deleted.
   */
  async start(sender: Sender, request: CreateRunDto, options: StartOptions): Promise<RunRow> {
    try {
      return await this.checkAndStart(sender, request, options);
    } catch (error) {
      const idempotency = error instanceof Problem && buildIdempotency(request, options);
      const eventId = idempotency && (await this.ingest.firstEventId(sender, idempotency));
      const first = eventId && (await this.runs.lookUp(sender.config.tenantId, runIdForEvent(eventId)));
      if (!first) throw error;
      return first;
    }
  }

  /**
   * For a chat message, whose input has passed the hooks already. Returns the run's id, which is the same on a repeat.
   */
  async startForMessage(
    run: Pick<NewRun, 'tenantId' | 'eventId' | 'sessionKey' | 'ownerId' | 'causes'>,
    agentName: string,
    given: Omit<StoredTask, 'agent' | 'agentId'>,
  ): Promise<string> {
    const id = runIdForEvent(run.eventId);
    if (await this.runs.lookUp(run.tenantId, id)) return id;
    const agent = await this.agents.referredTo(run.tenantId, agentName, 'agent');
    const user = await this.users.ofEvent(run.tenantId, run.eventId);
    const task = { ...given, user, agent: agent.spec, agentId: agent.id, forMessage: true };
    await this.limits.withReservation(run.tenantId, { share: { sessionKey: run.sessionKey } }, (reservationId) =>
      this.runs.insert({ ...run, id, mode: 'agent', task }, reservationId),
    );
    return id;
  }

  private async checkAndStart(sender: Sender, request: CreateRunDto, options: StartOptions): Promise<RunRow> {
    const { tenantId } = sender.config;
    const { deviceId, mode = 'agent' } = request;
    const { ownerId, traceparent, causes, originKey, userKey, producerId, judging } = options;
    checkInput(request.input);
    if (deviceId !== undefined) await this.devices.checkAccess(tenantId, deviceId, ownerId, options.scopes);
    const { id: agentId, spec } = await this.agents.referredTo(tenantId, request.agent, 'agent');
    const idempotency = buildIdempotency(request, options);
    const limited = { share: limitedSession(request, options), repeatKey: idempotency };

    return this.limits.withReservation(tenantId, limited, async (reservationId) => {
      const origin = { ownerId, traceparent, causes, userKey, producerId, idempotency };
      const first = await this.inputs.raiseFirstEvent(sender, request, spec.name, origin);
      const id = runIdForEvent(first.eventId);
      const repeated = idempotency && (await this.runs.lookUp(tenantId, id));
      if (repeated) {
        await this.limits.release(reservationId);
        return repeated;
      }

      const run = { id, tenantId, sessionKey: request.sessionKey ?? id, ownerId };
      const source = { ...run, agent: spec.name, traceparent };
      const { eventId, ...input } = await this.inputs.finishInput(source, first, request, origin);
      const task: StoredTask = {
        ...input,
        agent: { ...spec, timeBudgetMs: Math.min(spec.timeBudgetMs, options.timeBudgetMs ?? Infinity) },
        agentId,
        judging,
        masks: recordPatterns(this.configs.cached(tenantId) ?? sender.config),
        traceparent,
      };
      await this.runs.insert({ ...run, eventId, mode, originKey, deviceId, causes, task }, reservationId);
      if (task.input.verdict === 'block')
        await this.runs.finish({ id, tenantId }, { status: 'failed', error: blockedBecause('the input', task.input) });
      return this.runs.find(tenantId, id);
    });
  }
}

/** A blocking hook's run counts against no session: its caller waits, and a refusal would be the guard's failure. */
function limitedSession({ sessionKey }: CreateRunDto, { originKey, judging }: StartOptions): LimitedSession {
  if (judging) return undefined;
  if (originKey) return { originKey };
  return sessionKey ? { sessionKey } : undefined;
}

/**
 * For a hook's run the body is not compared, since the hook may have been edited between two attempts of a delivery.
 */
function buildIdempotency(
  request: CreateRunDto,
  { ownerId, idempotencyKey, causes }: StartOptions,
): ValidatedEvent['idempotency'] {
  if (idempotencyKey === undefined) return undefined;
  return { key: `\0run:${ownerId}:${idempotencyKey}`, body: causes ? '' : canonicalRequest(request) };
}

function canonicalRequest({
  agent,
  input,
  sessionKey,
  mode = 'agent',
  context,
  metadata,
  deviceId,
}: CreateRunDto): string {
  const jsonFields = [input, context, metadata].map((field) => field?.minified());
  return JSON.stringify([agent, sessionKey, mode, deviceId, ...jsonFields]);
}

function checkInput(input: Json): void {
  const isEmpty = input.kind === 'array' ? input.items()?.every(isBlank) : input.kind !== 'string' || isBlank(input);
  if (isEmpty || checkEventData('message.generate', Json.of({ content: input })).length > 0) {
    throw invalidField('input', 'input must be text that is not empty, or a list of text and image parts');
  }
}

function isBlank(part: Json): boolean {
  const text = (part.get('text') ?? part).value;
  return text === null || (typeof text === 'string' && text.trim() === '');
}
