import { Inject, Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import type { Settings, Transaction } from '#platform';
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
import { changedFields, changedPart, type ConfigTransaction, EgressStore } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { checkSameKind } from './same-kind.js';
import { writeEach } from './write-each.js';

@Injectable()
export class ConnectionsSection implements Section<CreateConnectionDto, StoredConnection, Connection> {
  static readonly key = 'connections';
  static readonly resource = 'connection';
  static readonly shape = CreateConnectionDto;
  readonly limit: number;

  constructor(
    private readonly connections: ConnectionsStore,
    private readonly egress: EgressStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.limit = settings.limits.connectionsPerTenant;
  }

  load(transaction: Transaction, tenantId: string): Promise<StoredConnection[]> {
    return this.connections.all(tenantId, transaction);
  }

  nameOf({ spec }: StoredConnection): string {
    return spec.name;
  }

  view({ spec }: StoredConnection): View {
    return { clear: spec, shown: hiddenConnection(spec) };
  }

  export({ spec }: StoredConnection): object {
    const { name, kind } = spec;
    return { name, kind, ...changedPart(newConnection({ name, kind }), hiddenConnection(spec)) };
  }

  check(entry: CreateConnectionDto, stored: StoredConnection | undefined, outlook: Outlook): Checked<Connection> {
    checkSameKind(entry, stored?.spec);
    const wanted = stored ? changedConnection(stored.spec, newConnection(entry)) : newConnection(entry);
    if (!stored || changedFields(stored.spec, wanted).length > 0)
      checkConnection(wanted, this.egress.of(outlook.tenantId));
    return { wanted, view: { clear: wanted, shown: hiddenConnection(wanted) } };
  }

  write(
    transaction: ConfigTransaction,
    tenantId: string,
    writes: Writes<StoredConnection, Connection>,
  ): Promise<Created[]> {
    return writeEach(this.connections, transaction, tenantId, writes);
  }
}
