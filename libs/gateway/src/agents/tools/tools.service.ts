import { Injectable } from '@nestjs/common';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type Caller, checkVersion, ConfigChangesStore, EgressStore } from '../../tenancy/index.js';
import { changedTool, checkInputSchema, checkTool, hiddenTool, newTool } from './tool-spec.js';
import type { CreateToolDto, ToolDto, UpdateToolDto } from './tools.dto.js';
import { type StoredTool, ToolsStore } from './tools.store.js';

@Injectable()
export class ToolsService {
  constructor(
    private readonly tools: ToolsStore,
    private readonly changes: ConfigChangesStore,
    private readonly egress: EgressStore,
  ) {}

  async create(caller: Caller, request: CreateToolDto): Promise<ToolDto> {
    const spec = checkTool(newTool(request), this.egress.of(caller.tenantId));
    await checkInputSchema(request.inputSchema);
    const tool = await this.changes.change(caller, (transaction) =>
      this.tools.insert(transaction, caller.tenantId, spec),
    );
    return { ...toToolDto(tool), secret: spec.secret };
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<ToolDto>> {
    return pageOf(await this.tools.list(tenantId, query), query, toToolDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<ToolDto> {
    return toToolDto(await this.tools.find(tenantId, id));
  }

  async update(caller: Caller, id: string, request: UpdateToolDto): Promise<ToolDto> {
    await checkInputSchema(request.inputSchema);
    return this.changes.change(caller, async (transaction) => {
      const stored = await this.tools.find(caller.tenantId, id, transaction);
      checkVersion(caller, 'tool', stored.row);
      const spec = checkTool(changedTool(stored.spec, request), this.egress.of(caller.tenantId));
      const tool = toToolDto(await this.tools.update(transaction, stored, spec));
      return request.secret === null ? { ...tool, secret: spec.secret } : tool;
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (transaction) =>
      this.tools.remove(transaction, await this.tools.find(caller.tenantId, id, transaction)),
    );
  }
}

function toToolDto({ id, row, spec }: StoredTool): ToolDto {
  return { id, ...hiddenTool(spec), createdAt: row.createdAt.toISOString(), updatedAt: row.updatedAt.toISOString() };
}
