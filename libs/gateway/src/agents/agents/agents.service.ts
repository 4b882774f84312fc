import { Injectable } from '@nestjs/common';
import { KindServicesStore } from '../../delivery/index.js';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type Caller, checkReferencesExist, checkVersion, ConfigChangesStore } from '../../tenancy/index.js';
import { McpServersService } from '../tools/mcp-servers.service.js';
import { ToolsStore } from '../tools/tools.store.js';
import { checkAgent } from './agent-spec.js';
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
      await checkReferencesExist(transaction, caller.tenantId, spec);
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
      await checkReferencesExist(transaction, caller.tenantId, request);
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
