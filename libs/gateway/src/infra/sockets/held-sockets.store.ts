import { Injectable } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, Vault } from '#platform';
import { Housekeeping } from '../work/housekeeping.js';

export interface SocketAddress {
  tenantId: string;
  name: string;
}

export interface HeldSocket {
  name: string;
  connectedAt: Date;
}

export interface CloseFrame {
  code: number;
  reason: string;
}

/** The sockets whose process is alive. */
export const LIVE_SOCKETS = `hookline.sockets s
  JOIN hookline.socket_holders h ON h.id = s.holder_id AND h.expires_at > now()`;

/** Which process holds which socket. A process's id is also the channel that it listens on. */
@Injectable()
export class HeldSocketsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  list(tenantId: string, prefix: string): Promise<HeldSocket[]> {
    return this.database.query(
      `SELECT s.name, s.connected_at AS "connectedAt" FROM ${LIVE_SOCKETS}
       WHERE s.tenant_id = $1 AND starts_with(s.name, $2) ORDER BY s.name`,
      [tenantId, prefix],
    );
  }

  async isHeld({ tenantId, name }: SocketAddress): Promise<boolean> {
    const sql = `SELECT FROM ${LIVE_SOCKETS} WHERE s.tenant_id = $1 AND s.name = $2`;
    return (await this.database.query(sql, [tenantId, name])).length > 0;
  }

  /** False when another socket has the name. */
  async add({ tenantId, name }: SocketAddress, id: string, holderId: string): Promise<boolean> {
    const rows = await this.database.query(
      `INSERT INTO hookline.sockets (id, tenant_id, name, holder_id) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING RETURNING id`,
      [id, tenantId, name, holderId],
    );
    return rows.length > 0;
  }

  /** Frees the name, and asks the process that has the socket to close it. Returns the id of that socket. */
  async evict({ tenantId, name }: SocketAddress, closeFrame: CloseFrame): Promise<string | undefined> {
    const id = newId('rly');
    const [evicted] = await this.database.query<{ id: string }>(
      `WITH evicted AS (DELETE FROM hookline.sockets WHERE tenant_id = $1 AND name = $2 RETURNING id, holder_id)
       INSERT INTO hookline.socket_calls (id, tenant_id, socket_id, holder_id, state, payload, deadline)
       SELECT $3, $1, id, holder_id, 'closing', $4, now() FROM evicted
       RETURNING socket_id AS id, pg_notify(holder_id, 'calls')`,
      [tenantId, name, id, this.vault.encrypt(closeFrame, id)],
    );
    return evicted?.id;
  }

  async remove(ids: string[]): Promise<void> {
    await this.database.query('DELETE FROM hookline.sockets WHERE id = ANY ($1)', [ids]);
  }

  /** Begins or extends the lease, and returns the ids of the sockets under it. */
  async renew(holderId: string, leaseMs: number): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `WITH renewed AS (
         INSERT INTO hookline.socket_holders (id, expires_at) VALUES ($1, now() + $2 * interval '1 ms')
         ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at
       ) SELECT id FROM hookline.sockets WHERE holder_id = $1`,
      [holderId, leaseMs],
    );
    return rows.map(({ id }) => id);
  }

  async removeHolder(holderId: string): Promise<void> {
    await this.database.query('DELETE FROM hookline.socket_holders WHERE id = $1', [holderId]);
  }

  /** Removes what dead processes left. It waits first, since a process that only lost the database may yet renew. */
  @Housekeeping("remove lost processes' sockets and calls", { duty: 0.05 })
  async sweep(): Promise<void> {
    await this.database.query(
      `WITH calls AS (DELETE FROM hookline.socket_calls WHERE deadline < now() - interval '1 minute')
       DELETE FROM hookline.socket_holders WHERE expires_at < now() - interval '10 minutes'`,
    );
  }
}
