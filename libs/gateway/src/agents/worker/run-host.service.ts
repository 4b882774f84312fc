import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type ChainDecision, OUTPUT_TYPES, type OutputType, RunFailure, type RunHost } from '#agent';
import { type Actor, Json, parseSessionKey, Problem, userIdOf } from '#contracts';
import type { TextStream } from '#hooks';
import { isDatabaseUnavailable, Vault } from '#platform';
import { ApprovalsStore, decisionOf, EventPublisherService } from '../../events/index.js';
import { Lease } from '../../infra/index.js';
import {
  type ActiveHook,
  causesFromRow,
  ConfigCacheStore,
  placeholderEvent,
  RedactionService,
  type TenantConfig,
  UsersStore,
} from '../../tenancy/index.js';
import { AgentModelService } from '../agents/agent-model.service.js';
import { RunMemoryService } from '../memories/run-memory.service.js';
import { type LoadedRun, toChainDecision } from '../runs/run-record.js';
import { RunDevicesService } from '../tools/run-devices.service.js';
import { RunToolsService } from '../tools/run-tools.service.js';
import { RunHistoryService } from './run-history.service.js';
import type { RunJournal } from './run-journal.js';
import type { RunShare } from './run-shares.service.js';

export interface ActiveRun extends LoadedRun {
  lease: Lease;
  journal: RunJournal;
  share: RunShare;
}

const RETRY_MS = 500;
/** More history than this cannot fit the agent's context, so it is not put in the journal. */
const CHARACTERS_PER_TOKEN = 4;

/** Builds the host that the agent loop (libs/agent) works through: its model, tools, hooks, history and memory. */
@Injectable()
export class RunHostService {
  constructor(
    private readonly models: AgentModelService,
    private readonly tools: RunToolsService,
    private readonly devices: RunDevicesService,
    private readonly history: RunHistoryService,
    private readonly memory: RunMemoryService,
    private readonly publisher: EventPublisherService,
    private readonly approvals: ApprovalsStore,
    private readonly configs: ConfigCacheStore,
    private readonly users: UsersStore,
    private readonly redaction: RedactionService,
    private readonly vault: Vault,
  ) {}

  async create(run: ActiveRun): Promise<RunHost> {
    const { row, task, lease, journal, share } = run;
    const { id, tenantId } = row;
    const session = parseSessionKey(row.sessionKey);
    const { agent, agentId } = task;
    const { signal } = lease;
    const metadata = Json.trusted(task.metadata);
    let config = await this.configOf(run);
    const refreshConfig = async (): Promise<TenantConfig> => (config = await this.configOf(run));
    const user = this.users.ofRun(row, task);
    const latestConfig = (): TenantConfig => this.configs.cached(tenantId) ?? config;
    return {
      journal,
      progress: journal.progress,
      signal,
      share,
      complete: async (request, options) => {
        // Reloaded, so that a change to the connection's API key or address applies to the next call.
        await refreshConfig();
        return this.models.complete({ tenantId, customerId: session.customerId, agentId, agent }, request, options);
      },
      inputLimit: this.models.inputLimit({ tenantId, agentId, agent }),
      startedAt: row.startedAt ?? new Date(),
      tools: async () => {
        const about = { id, ...session, userId: userIdOf(metadata), userKey: user?.key, agent: agent.name, metadata };
        const tools = await this.tools.load(config, agent, about, signal, this.memory.forTools(run));
        // A sender who is not on the whitelist gets only read-only tools, and the loop can run no others.
        return causesFromRow(row)?.unlistedSender ? tools.filter(({ readOnly }) => readOnly) : tools;
      },
      device: this.devices.forRun(row, agent.tools),
      loadBackground: async (input) => ({
        history: await this.history.load(refreshConfig, row, agent.contextTokens * CHARACTERS_PER_TOKEN, share),
        memories: await this.memory.forPrompt(run, config, input, signal),
      }),
      raise: (name, type, data) => this.raise(run, metadata, name, type, data),
      approval: (approvalId) => this.readApproval(run, approvalId),
      hasBlockingHooks: (type) => decidingHooks(latestConfig(), run, type).length > 0,
      openStream: (type) => this.openStream(latestConfig(), run, metadata, type),
      outputHooksVersion: watchOutputHooks(latestConfig, run),
      emit: (entry) => journal.emit(entry),
      sleep: (ms) => sleep(ms, undefined, { signal }),
      uninterrupted: (work) => lease.uninterrupted(work),
    };
  }

  private async configOf({ row, lease }: ActiveRun): Promise<TenantConfig> {
    const config = await this.configs.recent(row.tenantId);
    // The tenant has been deleted, and its runs with it.
    if (!config) throw lease.lose();
    return config;
  }

  private openStream(config: TenantConfig, run: ActiveRun, metadata: Json, type: OutputType): TextStream | undefined {
    const { row, task } = run;
    const isAnswer = type === 'message.send';
    // A chat message raises that event itself, with an actor and metadata that the run does not know.
    if (isAnswer && task.forMessage && decidingHooks(config, run, type).some(readsSender)) return undefined;
    const data = isAnswer ? Json.of({ role: 'assistant' }) : Json.EMPTY_OBJECT;
    const about = placeholderEvent(type, { ...parseSessionKey(row.sessionKey), actor: actorOf(row), metadata, data });
    return this.redaction.openStream(config, about, [type], causesFromRow(row)?.hookIds);
  }

  /** Raises one of the run's events. Retries through a full queue or a database outage, until the run is stopped. */
  private async raise(
    { row, task, lease }: ActiveRun,
    metadata: Json,
    name: string,
    type: string,
    data: Json,
  ): Promise<ChainDecision> {
    const { id, tenantId, ownerId } = row;
    const event = {
      type,
      ...parseSessionKey(row.sessionKey),
      data,
      metadata,
      userKey: this.users.ofRun(row, task)?.key ?? null,
      producerId: id,
      ownerId,
      actor: actorOf(row),
      causes: causesFromRow(row),
      traceparent: task.traceparent,
      // The hash is keyed, since a plain hash would let someone guess text that the hooks redact.
      idempotencyKey: `${id}:${name}:${this.vault.digest(data.text).toString('base64url')}`,
    };
    for (;;) {
      lease.signal.throwIfAborted();
      try {
        return toChainDecision(await this.publisher.raise(tenantId, event), data);
      } catch (error) {
        const isTemporary =
          error instanceof Problem ? error.retryAfterSeconds !== undefined : isDatabaseUnavailable(error);
        if (!isTemporary)
          throw error instanceof Problem ? new RunFailure(`its ${type} event was refused: ${error.message}`) : error;
        await sleep(RETRY_MS, undefined, { signal: lease.signal });
      }
    }
  }

  private async readApproval({ row, task }: ActiveRun, approvalId: string): ReturnType<RunHost['approval']> {
    const approval = await this.approvals.lookUp(row.tenantId, approvalId);
    if (!approval || !task.judging) return decisionOf(approval);
    if (approval.status === 'pending') await this.approvals.settle(approval, { status: 'expired' });
    return { approved: false, reason: "it needs a person's approval, which a blocking hook's run cannot wait for" };
  }
}

function actorOf({ id, agent }: ActiveRun['row']): Actor {
  return { type: 'run', id, name: agent };
}

/** The blocking hooks that have a say on the run's events of this type. */
function decidingHooks(config: TenantConfig, { row }: ActiveRun, type: string): ActiveHook[] {
  const causes = causesFromRow(row)?.hookIds ?? [];
  return config.hooksFor(type).blocking.filter((hook) => !hook.shadow && !causes.includes(hook.id));
}

function readsSender({ filter }: ActiveHook): boolean {
  return filter !== undefined && (filter.reads.has('actor') || filter.reads.has('metadata'));
}

/** Counts the changes to the hooks on a run's output. A hook is the same object for as long as it is unchanged. */
function watchOutputHooks(latestConfig: () => TenantConfig, run: ActiveRun): () => number {
  let config: TenantConfig | undefined;
  let hooks: ActiveHook[] = [];
  let version = 0;
  return () => {
    const latest = latestConfig();
    if (latest === config) return version;
    const before = hooks;
    config = latest;
    hooks = OUTPUT_TYPES.flatMap((type) => decidingHooks(latest, run, type));
    if (hooks.length !== before.length || hooks.some((hook, index) => hook !== before[index])) version++;
    return version;
  };
}
