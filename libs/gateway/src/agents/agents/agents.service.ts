import { Injectable } from '@nestjs/common';
import { isListed, mayListDeviceTools, mayListMcpTools, SERVER_TOOLS } from '#agent';
import { type Connection, invalidField, isId, nearest } from '#contracts';
import { connectionOf, type KindServices } from '#hooks';
import { MODEL_CONNECTION_KINDS } from '#llm';
import { KindServicesStore } from '../../delivery/index.js';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type Caller, checkStillThere, checkVersion, ConfigChangesStore } from '../../tenancy/index.js';
import { McpServersService } from '../tools/mcp-servers.service.js';
import { ToolsStore } from '../tools/tools.store.js';
import {
  AGENT_DEFAULTS,
  type AgentDto,
  type AgentNameDto,
  type AgentSpec,
  type CreateAgentDto,
  type SavedAgentDto,
  type UpdateAgentDto,
} from './agents.dto.js';
import { AgentsStore, type StoredAgent } from './agents.store.js';

@Injectable()
export class AgentsService {
  constructor(
    private readonly agents: AgentsStore,
    private readonly changes: ConfigChangesStore,
    private readonly services: KindServicesStore,
    private readonly tools: ToolsStore,
    private readonly servers: McpServersService,
  ) {}

  async create(caller: Caller, request: CreateAgentDto): Promise<SavedAgentDto> {
    const spec = { ...AGENT_DEFAULTS, ...request };
    const warnings = await this.check(caller, spec);
    const agent = await this.changes.change(caller, async (transaction) => {
      await checkStillThere(transaction, caller.tenantId, spec);
      return this.agents.insert(transaction, caller.tenantId, spec);
    });
    return { ...toAgentDto(agent), warnings };
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<AgentDto>> {
    return pageOf(await this.agents.list(tenantId, query), query, toAgentDto);
  }

  async names({ tenantId }: Caller, query: PageQuery): Promise<Page<AgentNameDto>> {
    return pageOf(await this.agents.list(tenantId, query), query, ({ id, row }) => ({ id, name: row.name }));
  }

  async find({ tenantId }: Caller, name: string): Promise<AgentDto> {
    return toAgentDto(await this.agents.find(tenantId, name));
  }

  async update(caller: Caller, name: string, request: UpdateAgentDto): Promise<SavedAgentDto> {
    const { id, spec } = await this.agents.find(caller.tenantId, name);
    const warnings = await this.check(caller, { ...spec, ...request });
    const agent = await this.changes.change(caller, async (transaction) => {
      const stored = await this.agents.find(caller.tenantId, id, transaction);
      checkVersion(caller, 'agent', stored.row);
      await checkStillThere(transaction, caller.tenantId, request);
      const saved = await this.agents.update(transaction, stored, { ...stored.spec, ...request });
      if (saved.spec.name !== stored.spec.name)
        await this.agents.recordRename(transaction, caller.tenantId, stored.spec.name, saved.spec.name);
      return saved;
    });
    await this.agents.finishRenames(caller.tenantId);
    return { ...toAgentDto(agent), warnings };
  }

  remove(caller: Caller, name: string): Promise<void> {
    return this.changes.change(caller, async (transaction) =>
      this.agents.remove(transaction, await this.agents.find(caller.tenantId, name, transaction)),
    );
  }

  private async check({ tenantId }: Caller, spec: AgentSpec): Promise<string[]> {
    return checkAgent(spec, this.services.of(tenantId), {
      ownTools: await this.tools.names(tenantId),
      connections: await this.servers.connectionsFor(tenantId, spec.tools),
    });
  }
}

function toAgentDto({ id, row, spec }: StoredAgent): AgentDto {
  return { id, ...spec, createdAt: row.createdAt.toISOString(), updatedAt: row.updatedAt.toISOString() };
}

/** Throws a Problem, or returns warnings. An unknown tool is only a warning, since it may be created later. */
export async function checkAgent(
  spec: AgentSpec,
  services: Pick<KindServices, 'connection'>,
  { ownTools, connections }: { ownTools: string[]; connections: Connection[] },
): Promise<string[]> {
  if (isId('agt', spec.name)) throw invalidField('name', "name must not look like one of Hookline's own agent ids");
  await connectionOf(spec, services, MODEL_CONNECTION_KINDS, 'connection');
  await checkMemorySettings(spec, services);
  const toolNames = [...SERVER_TOOLS.map(({ name }) => name), ...ownTools];
  // MCP servers are not contacted here, so a pattern that could match one's tools gets no warning.
  const servers = connections.filter(({ kind }) => kind === 'mcp');
  return spec.tools
    .filter((pattern) => !mayListDeviceTools(pattern))
    .filter((pattern) => !servers.some(({ name }) => mayListMcpTools([pattern], name)))
    .filter((pattern) => !toolNames.some((name) => isListed(name, [pattern])))
    .map((pattern) => {
      const near = nearest(pattern, toolNames);
      return `no tool matches ${JSON.stringify(pattern)}${near ? `; did you mean "${near}"?` : ' yet'}`;
    });
}

/** Throws a Problem unless an agent's memory settings fit together. */
async function checkMemorySettings(
  { memoryConnection, embeddingModel }: AgentSpec,
  services: Pick<KindServices, 'connection'>,
): Promise<void> {
  const connection =
    memoryConnection === null
      ? undefined
      : await connectionOf({ connection: memoryConnection }, services, ['openai', 'openviking'], 'memoryConnection');
  const embeds = connection?.kind === 'openai';
  if (embeds && embeddingModel === null)
    throw invalidField('embeddingModel', 'embeddingModel is required with a memoryConnection of the kind openai');
  if (!embeds && embeddingModel !== null)
    throw invalidField(
      'embeddingModel',
      'embeddingModel needs a memoryConnection of the kind openai; name one, or set embeddingModel to null',
    );
}
