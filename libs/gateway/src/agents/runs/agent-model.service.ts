import { Injectable } from '@nestjs/common';
import { type Host, RunFailure } from '#agent';
import {
  type CallOptions,
  type Completion,
  MODEL_CONNECTION_KINDS,
  ModelClient,
  ModelError,
  type ModelRequest,
  requestTokens,
  type Usage,
} from '#llm';
import { KindServicesStore } from '../../delivery/index.js';
import { ConfigCacheStore, RedactionService } from '../../tenancy/index.js';
import type { AgentSpec } from '../agents/agents.dto.js';

export interface ModelUser {
  tenantId: string;
  agentId: string;
  agent: AgentSpec;
}

/** An agent's model, within its tenant's daily budget. Throws a ModelError, or a RunFailure if it may not be called. */
@Injectable()
export class AgentModelService {
  constructor(
    private readonly services: KindServicesStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
  ) {}

  complete(user: ModelUser, request: ModelRequest, options: CallOptions): Promise<Completion> {
    const tokens = requestTokens(request) + request.maxTokens;
    return this.call(user, tokens, options, (client) => client.complete(request, options));
  }

  async warm(user: ModelUser, request: Omit<ModelRequest, 'maxTokens'>, options: CallOptions): Promise<Usage> {
    const tokens = requestTokens(request);
    return (await this.call(user, tokens, options, async (client) => ({ usage: await client.warm(request, options) })))
      .usage;
  }

  /** It is kept with the connection's client, so all runs of this process share it. */
  inputLimit({ tenantId, agent }: ModelUser): Host['inputLimit'] {
    const client = (): ModelClient | undefined => {
      const connection = this.configs.cached(tenantId)?.connections.get(agent.connection);
      return connection && MODEL_CONNECTION_KINDS.includes(connection.kind)
        ? ModelClient.of(connection, this.services.of(tenantId).egress.fetch)
        : undefined;
    };
    return {
      get: () => client()?.inputLimit(agent.model, agent.maxTokens),
      set: (tokens) => client()?.rememberInputLimit(agent.model, agent.maxTokens, tokens),
    };
  }

  private async call<Result extends { usage: Usage }>(
    { tenantId, agentId, agent }: ModelUser,
    tokens: number,
    { timeoutMs, signal }: CallOptions,
    work: (client: ModelClient) => Promise<Result>,
  ): Promise<Result> {
    const services = this.services.of(tenantId);
    const connection = await services.connection(agent.connection);
    if (!connection) throw new RunFailure(`the connection ${JSON.stringify(agent.connection)} no longer exists`);
    const grant = await services.tokens.request({ hookId: agentId, tokens, timeoutMs, signal });
    if ('refused' in grant)
      throw grant.afterMs > 1000 ? new RunFailure(grant.refused) : new ModelError('overloaded', grant.refused);
    let usage: Usage | undefined;
    try {
      const result = await work(ModelClient.of(connection, services.egress.fetch));
      usage = result.usage;
      return result;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      usage = error.usage;
      error.message = await this.redacted(tenantId, error.message);
      throw error;
    } finally {
      await grant.settle(usage);
    }
  }

  /** A provider's error is kept with the run, and passes no hook. */
  private async redacted(tenantId: string, message: string): Promise<string> {
    return this.redaction.unattached(await this.configs.required(tenantId), message, 'use');
  }
}
