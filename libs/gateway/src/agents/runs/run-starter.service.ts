import { Injectable } from '@nestjs/common';
import { blockedBecause } from '#agent';
import { Problem } from '#contracts';
import type { Causes } from '#hooks';
import { Vault } from '#platform';
import { type ValidatedEvent, IngestService } from '../../events/index.js';
import { ConfigCacheStore, recordPatterns, type Sender, UsersStore } from '../../tenancy/index.js';
import { AgentsStore, type StoredAgent } from '../agents/agents.store.js';
import { RunDevicesService } from './run-devices.service.js';
import { checkInput, runIdOf, RunInputService } from './run-input.service.js';
import { runDto, type StoredTask } from './run-record.js';
import { RunRoomStore, type RunShare } from './run-room.store.js';
import type { CreateRunDto, RunDto } from './runs.dto.js';
import { type NewRun, RunsStore } from './runs.store.js';

export interface StartOptions {
  /** The key that may follow the run, or whatever else started it. */
  ownerId: string;
  /** That key's. */
  scopes?: readonly string[];
  /** The same key and request give the same run, for 24 hours. */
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

/** Takes a run's input through the hooks, and stores the run as they left it. */
@Injectable()
export class RunStarterService {
  constructor(
    private readonly agents: AgentsStore,
    private readonly runs: RunsStore,
    private readonly room: RunRoomStore,
    private readonly devices: RunDevicesService,
    private readonly inputs: RunInputService,
    private readonly configs: ConfigCacheStore,
    private readonly ingest: IngestService,
    private readonly users: UsersStore,
    private readonly vault: Vault,
  ) {}

  /** A repeat gets its first run even where a new one is refused: at the limit, say, or with its agent gone. */
  async start(sender: Sender, request: CreateRunDto, options: StartOptions): Promise<RunDto> {
    try {
      return await this.admit(sender, request, options);
    } catch (error) {
      const idempotency = error instanceof Problem && idempotencyOf(request, options);
      const eventId = idempotency && (await this.ingest.firstEventId(sender, idempotency));
      const first = eventId && (await this.runs.lookUp(sender.config.tenantId, runIdOf(eventId)));
      if (!first) throw error;
      return runDto(first, this.vault);
    }
  }

  /** For an input that has passed the hooks already, as this event. Gives the run's id, the same on a repeat. */
  async startForMessage(
    run: Pick<NewRun, 'tenantId' | 'eventId' | 'sessionKey' | 'ownerId' | 'causes'>,
    agentName: string,
    given: Omit<StoredTask, 'agent' | 'agentId'>,
  ): Promise<string> {
    const id = runIdOf(run.eventId);
    if (await this.runs.lookUp(run.tenantId, id)) return id;
    const agent = await this.agents.referredTo(run.tenantId, agentName, 'agent');
    const user = await this.users.ofEvent(run.tenantId, run.eventId);
    const task = { ...given, user, agent: agent.spec, agentId: agent.id, forMessage: true };
    await this.room.withPlace(run.tenantId, { share: { sessionKey: run.sessionKey } }, (reservationId) =>
      this.runs.insert({ ...run, id, mode: 'agent', task }, reservationId),
    );
    return id;
  }

  private async admit(sender: Sender, request: CreateRunDto, options: StartOptions): Promise<RunDto> {
    const { tenantId } = sender.config;
    checkInput(request.input);
    const { deviceId } = request;
    if (deviceId !== undefined) await this.devices.checkReach(tenantId, deviceId, options.ownerId, options.scopes);
    const agent = await this.agents.referredTo(tenantId, request.agent, 'agent');
    const place = { share: shareOf(request, options), repeatKey: idempotencyOf(request, options) };
    return this.room.withPlace(tenantId, place, (reservationId) =>
      this.judgeAndStore(sender, request, options, agent, reservationId),
    );
  }

  private async judgeAndStore(
    sender: Sender,
    request: CreateRunDto,
    options: StartOptions,
    agent: StoredAgent,
    reservationId: string,
  ): Promise<RunDto> {
    const { tenantId } = sender.config;
    const { ownerId, traceparent, causes, originKey, userKey, producerId, judging } = options;
    const origin = { ownerId, traceparent, causes, userKey, producerId, idempotency: idempotencyOf(request, options) };
    const first = await this.inputs.open(sender, request, agent.spec.name, origin);
    const id = runIdOf(first.eventId);
    const repeated = origin.idempotency && (await this.runs.lookUp(tenantId, id));
    if (repeated) {
      await this.room.release(reservationId);
      return runDto(repeated, this.vault);
    }
    const sessionKey = request.sessionKey ?? id;
    const run = { id, tenantId, sessionKey, ownerId, agent: agent.spec.name, traceparent };
    const { eventId, ...judged } = await this.inputs.judge(run, first, request, origin);
    const task: StoredTask = {
      ...judged,
      agent: { ...agent.spec, timeBudgetMs: Math.min(agent.spec.timeBudgetMs, options.timeBudgetMs ?? Infinity) },
      agentId: agent.id,
      judging,
      masks: recordPatterns(this.configs.cached(tenantId) ?? sender.config),
      traceparent,
    };
    await this.runs.insert(
      {
        id,
        tenantId,
        eventId,
        mode: request.mode ?? 'agent',
        sessionKey,
        ownerId,
        originKey,
        deviceId: request.deviceId,
        causes,
        task,
      },
      reservationId,
    );
    if (task.input.verdict === 'block')
      await this.runs.finish({ id, tenantId }, { status: 'failed', error: blockedBecause('the input', task.input) });
    return runDto(await this.runs.find(tenantId, id), this.vault);
  }
}

/** A blocking hook's run counts against no session: its caller waits, and a refusal would be the guard's failure. */
function shareOf({ sessionKey }: CreateRunDto, { originKey, judging }: StartOptions): RunShare {
  if (judging) return undefined;
  if (originKey) return { originKey };
  return sessionKey ? { sessionKey } : undefined;
}

/** A hook's key stands for its delivery, also if the hook was changed between two attempts. */
function idempotencyOf(
  request: CreateRunDto,
  { ownerId, idempotencyKey, causes }: StartOptions,
): ValidatedEvent['idempotency'] {
  if (idempotencyKey === undefined) return undefined;
  return { key: `\0run:${ownerId}:${idempotencyKey}`, body: causes ? '' : essenceOf(request) };
}

function essenceOf({ agent, input, sessionKey, mode = 'agent', context, metadata, deviceId }: CreateRunDto): string {
  return JSON.stringify([
    agent,
    sessionKey,
    mode,
    deviceId,
    ...[input, context, metadata].map((part) => part?.minified()),
  ]);
}
