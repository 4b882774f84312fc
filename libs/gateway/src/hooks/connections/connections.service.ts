import { Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type Caller, checkVersion, ConfigChangesStore, EgressStore } from '../../tenancy/index.js';
import { changedConnection, checkConnection, hiddenConnection, newConnection } from './connection-spec.js';
import type { ConnectionDto, ConnectionTestDto, CreateConnectionDto, UpdateConnectionDto } from './connections.dto.js';
import { ConnectionsStore, type StoredConnection } from './connections.store.js';
import { probeConnection } from './probes/probe-connection.js';

@Injectable()
export class ConnectionsService {
  constructor(
    private readonly connections: ConnectionsStore,
    private readonly changes: ConfigChangesStore,
    private readonly egress: EgressStore,
  ) {}

  async create(caller: Caller, request: CreateConnectionDto): Promise<ConnectionDto> {
    const spec = checkConnection(newConnection(request), this.egress.of(caller.tenantId));
    return connectionDto(
      await this.changes.change(caller, (transaction) => this.connections.insert(transaction, caller.tenantId, spec)),
    );
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<ConnectionDto>> {
    return pageOf(await this.connections.list(tenantId, query), query, connectionDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<ConnectionDto> {
    return connectionDto(await this.connections.find(tenantId, id));
  }

  update(caller: Caller, id: string, request: UpdateConnectionDto): Promise<ConnectionDto> {
    return this.changes.change(caller, async (transaction) => {
      const stored = await this.connections.find(caller.tenantId, id, transaction);
      checkVersion(caller, 'connection', stored.row);
      const spec = checkConnection(changedConnection(stored.spec, request), this.egress.of(caller.tenantId));
      return connectionDto(await this.connections.update(transaction, stored, spec));
    });
  }

  async test({ tenantId }: Caller, id: string): Promise<ConnectionTestDto> {
    const { spec } = await this.connections.find(tenantId, id);
    const began = performance.now();
    return {
      ...(await probeConnection(spec, this.egress.of(tenantId))),
      durationMs: Math.round(performance.now() - began),
    };
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (transaction) =>
      this.connections.remove(transaction, await this.connections.find(caller.tenantId, id, transaction)),
    );
  }
}

function connectionDto({ id, row, spec }: StoredConnection): ConnectionDto {
  return {
    id,
    ...(hiddenConnection(spec) as Required<Connection>),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
