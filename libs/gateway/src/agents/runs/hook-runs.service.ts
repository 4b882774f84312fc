import { Injectable } from '@nestjs/common';
import { Json, Problem } from '#contracts';
import type { RunOrder, RunState } from '#hooks';
import { Vault } from '#platform';
import { causedBy, DeliveriesStore, HookRuns } from '../../delivery/index.js';
import { ConfigCacheStore } from '../../tenancy/index.js';
import { AgentsStore } from '../agents/agents.store.js';
import { runDto } from './run-record.js';
import { RunStarterService } from './run-starter.service.js';
import { RunWatchStore } from './run-watch.store.js';
import { RunsStore } from './runs.store.js';

/** The hook cancels its own run. The run's time budget, this much later, is for when the hook's process has died. */
const ORPHAN_MS = 5000;

/** Lends runs to the kinds. */
@Injectable()
export class HookRunsService implements HookRuns {
  constructor(
    private readonly starter: RunStarterService,
    private readonly runs: RunsStore,
    private readonly watch: RunWatchStore,
    private readonly deliveries: DeliveriesStore,
    private readonly configs: ConfigCacheStore,
    private readonly vault: Vault,
    private readonly agents: AgentsStore,
  ) {}

  hasAgent(tenantId: string, name: string): Promise<boolean> {
    return this.agents.has(tenantId, name);
  }

  async start(tenantId: string, order: RunOrder): Promise<RunState> {
    const { hookId, agent, event, deliveryId, judgingMs } = order;
    // It names the run's session, by which the run is found after its idempotency key has expired.
    const round = deliveryId === undefined ? undefined : await this.roundOf(deliveryId);
    const earlier = round && (await this.runs.startedBy(tenantId, hookId, round));
    if (earlier) return runDto(earlier, this.vault);
    const config = this.configs.cached(tenantId) ?? (await this.configs.required(tenantId));
    const [input, context] = [Json.of(order.input), Json.of(order.context)];
    return this.starter.start(
      { config, recheck(): void {} },
      { agent, input, context, sessionKey: round, metadata: event.metadata },
      {
        ownerId: hookId,
        idempotencyKey: round,
        traceparent: order.traceparent,
        causes: causedBy(hookId, event.id, order.causes),
        originKey: event.sessionKey,
        userKey: event.userKey,
        producerId: deliveryId,
        judging: judgingMs !== undefined,
        timeBudgetMs: judgingMs && judgingMs + ORPHAN_MS,
      },
    );
  }

  async wait(tenantId: string, id: string, ms: number, signal?: AbortSignal): Promise<RunState> {
    await this.watch.untilRest(tenantId, id, ms, signal);
    try {
      return runDto(await this.runs.find(tenantId, id), this.vault);
    } catch (error) {
      if (!(error instanceof Problem) || error.code !== 'not_found') throw error;
      return { id, status: 'failed', response: null, error: 'it was erased' };
    }
  }

  async cancel(tenantId: string, id: string): Promise<void> {
    await this.runs.finish({ tenantId, id }, { status: 'cancelled' });
  }

  private async roundOf(deliveryId: string): Promise<string> {
    const round = await this.deliveries.workKeyOf(deliveryId);
    if (round === undefined) throw new Problem('wrong_state', 'the delivery was cancelled');
    return round;
  }
}
