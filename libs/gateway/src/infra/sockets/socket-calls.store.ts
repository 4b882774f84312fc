import { Injectable } from '@nestjs/common';
import { Database, Vault } from '#platform';
import { type CloseFrame, LIVE_SOCKETS, type SocketAddress } from './held-sockets.store.js';
import { RelayError } from './relay-call.js';

export const CLAIM_AT_ONCE = 16;

/** A call becomes `sent` before it reaches the socket, and is never `waiting` again. `closing` asks to close a socket. */
type State = 'waiting' | 'sent' | 'answered' | 'failed' | 'closing';

export interface NewCall extends SocketAddress {
  id: string;
  callerId: string;
  payload: string;
  timeoutMs: number;
}

export type RelayedRequest = { id: string; socketId: string } & (
  | { closeFrame: CloseFrame }
  | { payload: string; leftMs: number }
);

/** The state in which a call was when its caller deleted it. */
export type RemovedCall = { outcome: string | RelayError } | { wasSent: boolean };

interface CallRow {
  id: string;
  socketId: string;
  state: State;
  payload: Buffer;
  leftMs: number;
}

/** Calls on their way to the process that holds their socket, and answers on their way back. */
@Injectable()
export class SocketCallsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** False when nobody holds the socket. */
  async post({ id, tenantId, name, callerId, payload, timeoutMs }: NewCall): Promise<boolean> {
    const rows = await this.database.query(
      `INSERT INTO hookline.socket_calls (id, tenant_id, socket_id, holder_id, caller_id, state, payload, deadline)
       SELECT $1, s.tenant_id, s.id, s.holder_id, $4, 'waiting', $5, now() + $6 * interval '1 ms'
       FROM ${LIVE_SOCKETS} WHERE s.tenant_id = $2 AND s.name = $3
       RETURNING pg_notify(holder_id, 'calls')`,
      [id, tenantId, name, callerId, this.vault.encryptText(payload, id), timeoutMs],
    );
    return rows.length > 0;
  }

  /** Those of the calls that a live process may still answer. One whose socket has been replaced will never be sent. */
  async stillOpen(ids: string[]): Promise<Set<string>> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT c.id FROM hookline.socket_calls c JOIN hookline.socket_holders h ON h.id = c.holder_id
       WHERE c.id = ANY ($1) AND h.expires_at > now() AND (c.state = 'sent' OR
         c.state = 'waiting' AND EXISTS (SELECT FROM hookline.sockets s WHERE s.id = c.socket_id))`,
      [ids],
    );
    return new Set(rows.map(({ id }) => id));
  }

  /** Removes the call, which also cancels it. The row's lock decides between this and a claim. */
  async take(id: string): Promise<RemovedCall | undefined> {
    const [row] = await this.database.query<CallRow>(
      `DELETE FROM hookline.socket_calls WHERE id = $1
       RETURNING state, CASE WHEN state IN ('answered', 'failed') THEN payload END AS payload,
         CASE WHEN state = 'sent' THEN pg_notify(holder_id, 'calls') END`,
      [id],
    );
    if (!row) return undefined;
    if (row.state === 'answered') return { outcome: this.vault.decryptText(row.payload, id) };
    if (row.state !== 'failed') return { wasSent: row.state === 'sent' };
    const { reason, mayHaveActed, message } = this.vault.decrypt<RelayError>(row.payload, id);
    return { outcome: new RelayError(reason, mayHaveActed, message) };
  }

  /** Takes the oldest waiting calls, and every request to close. */
  async claim(holderId: string): Promise<RelayedRequest[]> {
    const rows = await this.database.query<CallRow>(
      `WITH due AS MATERIALIZED (
         SELECT id FROM hookline.socket_calls WHERE holder_id = $1 AND state = 'waiting' AND deadline > now()
         ORDER BY id LIMIT ${CLAIM_AT_ONCE} FOR UPDATE SKIP LOCKED
       ), sent AS (
         UPDATE hookline.socket_calls SET state = 'sent' WHERE id IN (SELECT id FROM due) RETURNING *
       ), closing AS (
         DELETE FROM hookline.socket_calls WHERE holder_id = $1 AND state = 'closing' RETURNING *
       )
       SELECT id, socket_id AS "socketId", state, payload,
         ceil(extract(epoch FROM deadline - now()) * 1000)::float8 AS "leftMs"
       FROM (TABLE sent UNION ALL TABLE closing) AS requests ORDER BY state, id`,
      [holderId],
    );
    return rows.map(({ id, socketId, state, payload, leftMs }) =>
      state === 'closing'
        ? { id, socketId, closeFrame: this.vault.decrypt<CloseFrame>(payload, id) }
        : { id, socketId, payload: this.vault.decryptText(payload, id), leftMs },
    );
  }

  /** The calls that the holder has claimed, and that their callers still wait for. */
  async awaited(holderId: string): Promise<Set<string>> {
    const sql = `SELECT id FROM hookline.socket_calls WHERE holder_id = $1 AND state = 'sent'`;
    return new Set((await this.database.query<{ id: string }>(sql, [holderId])).map(({ id }) => id));
  }

  async answer(id: string, outcome: string | RelayError): Promise<void> {
    const [state, text]: [State, string] =
      typeof outcome === 'string'
        ? ['answered', outcome]
        : ['failed', JSON.stringify(outcome, ['reason', 'mayHaveActed', 'message'])];
    await this.database.query(
      `UPDATE hookline.socket_calls SET state = $2, payload = $3 WHERE id = $1 AND state = 'sent'
       RETURNING pg_notify(caller_id, 'answers')`,
      [id, state, this.vault.encryptText(text, id)],
    );
  }
}
