import { Inject, Injectable } from '@nestjs/common';
import { blockedBecause } from '#agent';
import { checkEventData, invalidField, Json, newId, Problem } from '#contracts';
import { type Settings, Vault } from '#platform';
import { AgentsStore } from '../../agents/agents.store.js';
import { recordPatterns } from '../../configuration/record-mask.js';
import type { Sender } from '../../configuration/sender.js';
import type { Causes } from '../../engine/work.js';
import { runDto, type StoredTask } from '../../runs/run-record.js';
import type { CreateRunDto, RunDto } from '../../runs/runs.dto.js';
import { type NewRun, RunsStore } from '../../runs/runs.store.js';
import { SETTINGS } from '../../server/tokens.js';
import { UsersStore } from '../../users/users.store.js';
import { IngestService } from '../ingest/ingest.service.js';
import type { Arrival } from '../ingest/passage.js';
import { RaisingService } from '../raising.service.js';
import { answerOf } from './ruling.js';
import { RunDevicesService } from './run-devices.service.js';

export interface StartOptions {
  /** The key that may follow the run, or whatever else started it. */
  ownerId: string;
  /** That key's. */
  scopes?: readonly string[];
  /** The same key and request give the same run, for 24 hours. */
  idempotencyKey?: string;
  traceparent?: string;
  /** These four are for a run that a hook starts. */
  causes?: Causes;
  originKey?: string | null;
  userKey?: string | null;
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
    private readonly devices: RunDevicesService,
    private readonly raising: RaisingService,
    private readonly ingest: IngestService,
    private readonly users: UsersStore,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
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
    run: Pick<NewRun, 'tenantId' | 'eventId' | 'sessionKey' | 'ownerId'>,
    agentName: string,
    given: Omit<StoredTask, 'agent' | 'agentId'>,
  ): Promise<string> {
    const id = runIdOf(run.eventId);
    if (await this.runs.lookUp(run.tenantId, id)) return id;
    const agent = await this.agents.referredTo(run.tenantId, agentName, 'agent');
    await this.checkRoom(run.tenantId);
    const user = await this.users.ofEvent(run.tenantId, run.eventId);
    const task = { ...given, user, agent: agent.spec, agentId: agent.id, forMessage: true };
    await this.runs.insert({ ...run, id, mode: 'agent', task });
    return id;
  }

  private async admit(sender: Sender, request: CreateRunDto, options: StartOptions): Promise<RunDto> {
    const { tenantId } = sender.config;
    const { ownerId, traceparent, causes, originKey, judging } = options;
    const data = inputData(request);
    const context = contextOf(request);
    const { deviceId } = request;
    if (deviceId !== undefined) await this.devices.checkReach(tenantId, deviceId, ownerId, options.scopes);
    const agent = await this.agents.referredTo(tenantId, request.agent, 'agent');
    await this.checkRoom(tenantId);

    const draftId = newId('evt');
    const arrival = await this.raising.arrivalOf(tenantId, {
      id: draftId,
      type: 'message.generate',
      sessionKey: request.sessionKey ?? runIdOf(draftId),
      data,
      metadata: request.metadata,
      userKey: options.userKey,
      actor: { type: 'run', id: runIdOf(draftId), name: agent.spec.name },
      causes,
      traceparent,
      ownerId,
    });
    arrival.idempotency = idempotencyOf(request, options);
    const [answer] = await this.ingest.accept(sender, [arrival], data.text.length);
    if (answer instanceof Problem) throw answer;

    const { eventId, ruling, metadata } = answerOf(answer as string, data);
    const id = runIdOf(eventId);
    const blocked = ruling.verdict === 'block';
    const task: StoredTask = {
      agent: { ...agent.spec, timeBudgetMs: Math.min(agent.spec.timeBudgetMs, options.timeBudgetMs ?? Infinity) },
      agentId: agent.id,
      input: ruling,
      context,
      metadata: metadata.text,
      judging,
      user: await this.users.ofEvent(tenantId, eventId),
      masks: recordPatterns(sender.config),
      traceparent,
    };
    // The text of a blocked input is kept only in its event, where rules can mask it.
    if (blocked) Object.assign(task, { input: { ...ruling, data: '{}' }, context: [], metadata: '{}' });
    const sessionKey = request.sessionKey ?? id;
    await this.runs.insert({
      id,
      tenantId,
      eventId,
      mode: request.mode ?? 'agent',
      sessionKey,
      ownerId,
      originKey,
      deviceId,
      causes,
      task,
    });
    if (blocked)
      await this.runs.finish({ id, tenantId }, { status: 'failed', error: blockedBecause('the input', ruling) });
    return runDto(await this.runs.find(tenantId, id), this.vault);
  }

  private async checkRoom(tenantId: string): Promise<void> {
    const limit = this.settings.limits.unfinishedRuns;
    if ((await this.runs.countUnfinished(tenantId)) < limit) return;
    throw new Problem(
      'rate_limited',
      `a tenant may have ${limit} unfinished runs; wait for some to end, or cancel them`,
      { retryAfterSeconds: 5 },
    );
  }
}

/** A run shares its input event's number, so a repeated request, which gets the first event, finds the first run. */
function runIdOf(eventId: string): string {
  return eventId.replace('evt_', 'run_');
}

function inputData({ input }: CreateRunDto): Json {
  const data = Json.of({ role: 'user', content: input });
  const isEmpty = input.kind === 'array' ? input.items()?.every(isBlank) : input.kind !== 'string' || isBlank(input);
  if (isEmpty || checkEventData('message.generate', data).length > 0) {
    throw invalidField('input', 'input must be text that is not empty, or a list of text and image parts');
  }
  return data;
}

function isBlank(part: Json): boolean {
  const text = (part.get('text') ?? part).value;
  return text === null || (typeof text === 'string' && text.trim() === '');
}

/** Anything but text is given to the model as its JSON. */
function contextOf({ context }: CreateRunDto): string[] {
  const parts = context?.items() ?? (context ? [context] : []);
  return parts
    .flatMap((part) => (part.kind === 'null' ? [] : [part.kind === 'string' ? (part.value as string) : part.text]))
    .filter(Boolean);
}

/** A hook's key stands for its delivery, also if the hook was changed between two attempts. */
function idempotencyOf(
  request: CreateRunDto,
  { ownerId, idempotencyKey, causes }: StartOptions,
): Arrival['idempotency'] {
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
