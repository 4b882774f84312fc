import { Injectable } from '@nestjs/common';
import { type Host, RunFailure } from '#agent';
import type { TokenGrant } from '#hooks';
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
import type { AgentSpec } from './agents.dto.js';

interface ModelCaller {
  tenantId: string;
  agentId: string;
  agent: AgentSpec;
}

/**
 * Calls an agent's model, within its tenant's daily token budget. Throws a ModelError if the call fails, and a
 * RunFailure if it may not be made.
 */
@Injectable()
export class AgentModelService {
  constructor(
    private readonly services: KindServicesStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
  ) {}

  complete(caller: ModelCaller, request: ModelRequest, options: CallOptions): Promise<Completion> {
    const tokens = requestTokens(request) + request.maxTokens;
    return this.call(caller, tokens, options, (client) => client.complete(request, options));
  }

  async warm(caller: ModelCaller, request: Omit<ModelRequest, 'maxTokens'>, options: CallOptions): Promise<Usage> {
    const warm = async (client: ModelClient): Promise<{ usage: Usage }> => ({
      usage: await client.warm(request, options),
    });
    return (await this.call(caller, requestTokens(request), options, warm)).usage;
  }

  /** The model's known input limit. It is stored on the connection's client, so all runs of this process share it. */
  inputLimit({ tenantId, agent }: ModelCaller): Host['inputLimit'] {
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
    { tenantId, agentId, agent }: ModelCaller,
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
    try {
      return await spendGrant(grant, () => work(ModelClient.of(connection, services.egress.fetch)));
    } catch (error) {
      // The provider's message is stored with the run without passing any hook, so it is redacted here.
      if (error instanceof ModelError)
        error.message = await this.redaction.unattached(await this.configs.required(tenantId), error.message, 'use');
      throw error;
    }
  }
}

/** Makes a model call with reserved tokens, and then records what it used, even if it failed. */
export async function spendGrant<Result extends { usage: Usage }>(
  grant: TokenGrant,
  call: () => Promise<Result>,
): Promise<Result> {
  let usage: Usage | undefined;
  try {
    const result = await call();
    usage = result.usage;
    return result;
  } catch (error) {
    if (error instanceof ModelError) usage = error.usage;
    throw error;
  } finally {
    await grant.settle(usage);
  }
}
