import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { offered, prefixOf, RunFailure, type RunMode, toolboxOf, toolsFor } from '#agent';
import { Json, Problem } from '#contracts';
import { ModelError, NO_USAGE, type Usage } from '#llm';
import { AgentsStore } from './agents.store.js';
import { AgentModelService } from './agent-model.service.js';
import { RunToolsService } from '../tools/run-tools.service.js';

const TIMEOUT_MS = 30_000;
/** How long repeats are skipped. Providers keep a prefix in their cache for five minutes or more. */
const WARM_MS = 60_000;

/** Sends an agent's instructions and tools to the provider ahead of a run, so that the run hits its prompt cache. */
@Injectable()
export class PromptCacheService {
  private readonly warmed = new LRUCache<string, true>({ max: 10_000, ttl: WARM_MS });

  constructor(
    private readonly agents: AgentsStore,
    private readonly models: AgentModelService,
    private readonly tools: RunToolsService,
  ) {}

  async warm(tenantId: string, name: string, mode: RunMode): Promise<Usage> {
    const { id: agentId, spec: agent, row } = await this.agents.find(tenantId, name);
    const key = `${agentId}:${row.updatedAt.getTime()}:${mode}`;
    if (this.warmed.has(key)) return NO_USAGE;
    this.warmed.set(key, true);
    try {
      const noRun = { id: '', sessionKey: '', userId: null, agent: agent.name, metadata: Json.EMPTY_OBJECT };
      const tools = offered(toolsFor(mode, await this.tools.load(tenantId, agent, noRun)), {
        hasPlan: mode === 'plan',
      });
      return await this.models.warm(
        { tenantId, agentId, agent },
        { ...prefixOf(agent, mode, toolboxOf(tools).listed, new Date()), messages: [] },
        { timeoutMs: TIMEOUT_MS },
      );
    } catch (error) {
      this.warmed.delete(key);
      if (!(error instanceof ModelError || error instanceof RunFailure)) throw error;
      throw new Problem('wrong_state', `the cache could not be filled: ${error.message}`);
    }
  }
}
