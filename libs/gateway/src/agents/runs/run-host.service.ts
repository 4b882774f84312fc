import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type Host, type Progress, type Ruling, RunFailure } from '#agent';
import { Json, Problem, userIdOf } from '#contracts';
import { isDatabaseUnavailable, type Rows, Vault } from '#platform';
import { ApprovalsStore, decisionOf, EventPublisherService } from '../../events/index.js';
import { Lease } from '../../infra/index.js';
import { causesOf, ConfigCacheStore, UsersStore } from '../../tenancy/index.js';
import { RunMemoryService } from '../memories/run-memory.service.js';
import { AgentModelService } from './agent-model.service.js';
import { decisionFrom } from './ruling.js';
import { RunBackgroundService } from './run-background.service.js';
import { RunDevicesService } from './run-devices.service.js';
import type { RunJournal } from './run-journal.js';
import type { StoredTask } from './run-record.js';
import { RunToolsService } from './run-tools.service.js';

export interface HeldRun {
  row: Rows.Run;
  task: StoredTask;
  lease: Lease;
  journal: RunJournal;
  progress: Progress;
}

const RETRY_MS = 500;
/** More history than this cannot fit the agent's context, so it is not put in the journal. */
const CHARACTERS_PER_TOKEN = 4;

/** Connects the loop to the model, the hooks and the stores. */
@Injectable()
export class RunHostService {
  constructor(
    private readonly models: AgentModelService,
    private readonly tools: RunToolsService,
    private readonly devices: RunDevicesService,
    private readonly background: RunBackgroundService,
    private readonly memory: RunMemoryService,
    private readonly publisher: EventPublisherService,
    private readonly approvals: ApprovalsStore,
    private readonly configs: ConfigCacheStore,
    private readonly users: UsersStore,
    private readonly vault: Vault,
  ) {}

  async create(run: HeldRun): Promise<Host> {
    const { row, task, lease, journal, progress } = run;
    const { id, tenantId, sessionKey } = row;
    const { agent, agentId } = task;
    const { signal } = lease;
    const metadata = Json.trusted(task.metadata);
    let config = await this.configs.current(tenantId);
    const causes = causesOf(row)?.hookIds ?? [];
    return {
      journal,
      progress,
      signal,
      complete: async (request, options) => {
        // A changed key or address holds for the next call.
        config = await this.configs.current(tenantId);
        return this.models.complete({ tenantId, agentId, agent }, request, options);
      },
      inputLimit: this.models.inputLimit({ tenantId, agentId, agent }),
      startedAt: row.startedAt ?? new Date(),
      tools: async () => {
        const about = {
          id,
          sessionKey,
          userId: userIdOf(metadata),
          userKey: this.users.ofRun(row, task)?.key,
          agent: agent.name,
          metadata,
        };
        const tools = await this.tools.of(tenantId, agent, about, signal, this.memory.forTools(run));
        // The loop runs only what it is given here, whatever the model calls.
        return causesOf(row)?.unlistedSender ? tools.filter(({ readOnly }) => readOnly) : tools;
      },
      device: this.devices.of(row, agent.tools),
      background: async (input) => ({
        history: await this.background.history(row, agent.contextTokens * CHARACTERS_PER_TOKEN),
        memories: await this.memory.forPrompt(run, input, signal),
      }),
      raise: (name, type, data) => this.raise(run, metadata, name, type, data),
      approval: (approvalId) => this.decision(run, approvalId),
      isGoverned: (type) =>
        (this.configs.cached(tenantId) ?? config)
          ?.hooksFor(type)
          .blocking.some((hook) => !hook.shadow && !causes.includes(hook.id)) ?? true,
      emit: (entry) => journal.emit(entry),
      sleep: (ms) => sleep(ms, undefined, { signal }),
      uninterrupted: (work) => lease.uninterrupted(work),
    };
  }

  /** Waits out a full queue or an outage, for as long as the run may go on. */
  private async raise(
    { row, task, lease }: HeldRun,
    metadata: Json,
    name: string,
    type: string,
    data: Json,
  ): Promise<Ruling> {
    const { id, tenantId, sessionKey, ownerId } = row;
    const raising = {
      type,
      sessionKey,
      data,
      metadata,
      userKey: this.users.ofRun(row, task)?.key ?? null,
      producerId: id,
      ownerId,
      actor: { type: 'run', id, name: row.agent },
      causes: causesOf(row),
      traceparent: task.traceparent,
      // Keyed, since a plain hash would let text that the hooks redact be guessed.
      idempotencyKey: `${id}:${name}:${this.vault.digest(data.text).toString('base64url')}`,
    };
    for (;;) {
      lease.signal.throwIfAborted();
      try {
        return decisionFrom(await this.publisher.raise(tenantId, raising), data);
      } catch (error) {
        const passes = error instanceof Problem ? error.retryAfterSeconds !== undefined : isDatabaseUnavailable(error);
        if (!passes)
          throw error instanceof Problem ? new RunFailure(`its ${type} event was refused: ${error.message}`) : error;
        await sleep(RETRY_MS, undefined, { signal: lease.signal });
      }
    }
  }

  private async decision({ row, task }: HeldRun, approvalId: string): ReturnType<Host['approval']> {
    const approval = await this.approvals.lookUp(row.tenantId, approvalId);
    if (!approval || !task.judging) return decisionOf(approval);
    if (approval.status === 'pending') await this.approvals.settle(approval, { status: 'expired' });
    return { approved: false, reason: "it needs a person's approval, which a blocking hook's run cannot wait for" };
  }
}
