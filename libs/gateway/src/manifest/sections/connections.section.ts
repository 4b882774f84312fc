import { Inject, Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import { Egress } from '#egress';
import { HIDDEN, hideHeaders } from '#hooks';
import type { Settings, Transaction } from '#platform';
import { changedFields } from '../../configuration/changed-fields.js';
import type { ConfigTransaction } from '../../configuration/config-changes.store.js';
import { changedConnection, checkConnection, newConnection } from '../../connections/connection-spec.js';
import { CreateConnectionDto } from '../../connections/connections.dto.js';
import { ConnectionsStore, type StoredConnection } from '../../connections/connections.store.js';
import { SETTINGS } from '../../server/tokens.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { checkSameKind } from './same-kind.js';

@Injectable()
export class ConnectionsSection implements Section<CreateConnectionDto, StoredConnection, Connection> {
  static readonly key = 'connections';
  static readonly resource = 'connection';
  static readonly shape = CreateConnectionDto;
  readonly limit: number;

  constructor(
    private readonly connections: ConnectionsStore,

    private readonly egress: Egress,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.limit = settings.limits.connectionsPerTenant;
  }

  load(transaction: Transaction, tenantId: string): Promise<StoredConnection[]> {
    return this.connections.all(tenantId, transaction);
  }

  nameOf({ connection }: StoredConnection): string {
    return connection.name;
  }

  view({ connection }: StoredConnection): View {
    return { clear: connection, shown: hidden(connection) };
  }

  export({ connection }: StoredConnection): object {
    const { name, kind } = connection;
    const shown = hidden(connection);
    const fields = changedFields(newConnection({ name, kind }), shown) as (keyof Connection)[];
    return { name, kind, ...Object.fromEntries(fields.map((field) => [field, shown[field]])) };
  }

  check(entry: CreateConnectionDto, stored?: StoredConnection): Checked<Connection> {
    checkSameKind(entry, stored?.connection);
    const wanted = stored ? changedConnection(stored.connection, newConnection(entry)) : newConnection(entry);
    if (!stored || changedFields(stored.connection, wanted).length > 0) checkConnection(wanted, this.egress);
    return { wanted, view: { clear: wanted, shown: hidden(wanted) } };
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    { remove, update, create }: Writes<StoredConnection, Connection>,
  ): Promise<Created[]> {
    for (const stored of remove) await this.connections.remove(transaction, stored);
    for (const { stored, wanted } of update) await this.connections.update(transaction, stored, wanted);
    const created: Created[] = [];
    for (const wanted of create)
      created.push({ id: (await this.connections.insert(transaction, tenantId, wanted)).id });
    return created;
  }
}

function hidden(connection: Connection): Connection {
  return { ...connection, apiKey: connection.apiKey && HIDDEN, headers: hideHeaders(connection.headers) };
}
