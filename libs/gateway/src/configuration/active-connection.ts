import type { Connection, ConnectionKind } from '#contracts';
import type { Rows, Vault } from '#platform';

export function openConnection({ id, name, kind, access }: Rows.Connection, vault: Vault): Connection {
  return { name, kind: kind as ConnectionKind, ...vault.decrypt<Omit<Connection, 'name' | 'kind'>>(access, id) };
}
