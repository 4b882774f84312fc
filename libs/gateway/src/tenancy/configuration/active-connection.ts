import type { Connection, ConnectionKind } from '#contracts';
import type { Rows, Vault } from '#platform';

export function openConnection({ id, name, kind, access }: Rows.Connection, vault: Vault): Connection {
  const stored = vault.decrypt<Omit<Connection, 'name' | 'kind'>>(access, id);
  // Rows of release 0.1.0 have no limits.
  const { timeoutMs = null, idleTimeoutMs = null } = stored;
  return { name, kind: kind as ConnectionKind, ...stored, timeoutMs, idleTimeoutMs };
}
