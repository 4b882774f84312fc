import { Inject, Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import type { Settings } from '#platform';
import {
  changedConnection,
  checkConnection,
  ConnectionsStore,
  CreateConnectionDto,
  hiddenConnection,
  newConnection,
  type StoredConnection,
} from '../../hooks/index.js';
import { SETTINGS } from '../../infra/index.js';
import { changedFields, pickChanged, EgressStore } from '../../tenancy/index.js';
import type { PlannedState } from '../planning/planned-state.js';
import { type CheckedEntry, StoreSection } from './section.js';

@Injectable()
export class ConnectionsSection extends StoreSection<StoredConnection> {
  static readonly key = 'connections';
  static readonly resource = 'connection';
  static readonly shape = CreateConnectionDto;
  readonly limit: number;
  protected override readonly hideSecrets = hiddenConnection;

  constructor(
    connections: ConnectionsStore,
    private readonly egress: EgressStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    super(connections);
    this.limit = settings.limits.connectionsPerTenant;
  }

  export({ spec }: StoredConnection): object {
    const { name, kind } = spec;
    return { name, kind, ...pickChanged(newConnection({ name, kind }), hiddenConnection(spec)) };
  }

  check(entry: CreateConnectionDto, { tenantId }: PlannedState, stored?: StoredConnection): CheckedEntry<Connection> {
    const spec = stored ? changedConnection(stored.spec, newConnection(entry)) : newConnection(entry);
    if (!stored || changedFields(stored.spec, spec).length > 0) checkConnection(spec, this.egress.of(tenantId));
    return { spec };
  }
}
