import { Injectable } from '@nestjs/common';
import { Database, type Rows, type Transaction } from '#platform';
import { Housekeeping } from '../../infra/index.js';

const BATCH = 1000;

/**
 * Gives a renamed agent's runs its new name. Not in the rename's commit: the tenant's events would wait for it, and a
 * run that ends locks its row before the tenant. That commit only records what is owed, so workers finish it after a crash.
 */
@Injectable()
export class AgentRenamesStore {
  constructor(private readonly database: Database) {}

  /** Call it after the agent's row is changed, which waits for the runs that are being stored under the old name. */
  async record(transaction: Transaction, tenantId: string, name: string, newName: string): Promise<void> {
    await transaction.query(
      `INSERT INTO hookline.agent_renames (tenant_id, seq, name, new_name)
       VALUES ($1, nextval(pg_get_serial_sequence('hookline.runs', 'seq')), $2, $3)`,
      [tenantId, name, newName],
    );
  }

  async finishAll(tenantId: string): Promise<void> {
    while (await this.moveBatch(tenantId));
  }

  /** One batch of any tenant's. Says whether there may be more. */
  @Housekeeping("finish renaming agents' runs", { duty: 0.25 })
  async moveNext(): Promise<boolean> {
    const rename = await this.database.prisma.agentRename.findFirst();
    return rename !== null && this.moveBatch(rename.tenantId);
  }

  /** Of the oldest rename, since a later one may take up its name. */
  private moveBatch(tenantId: string): Promise<boolean> {
    return this.database.transaction(async (transaction) => {
      const [rename] = await transaction.query<Omit<Rows.AgentRename, 'tenantId'>>(
        `SELECT seq, name, new_name AS "newName" FROM hookline.agent_renames
         WHERE tenant_id = $1 ORDER BY seq LIMIT 1 FOR UPDATE`,
        [tenantId],
      );
      if (!rename) return false;
      const { seq, name, newName } = rename;
      const moved = await transaction.query(
        `UPDATE hookline.runs SET agent = $3 WHERE id = ANY (ARRAY(
           SELECT id FROM hookline.runs WHERE tenant_id = $1 AND agent = $2 AND seq < $4
           ORDER BY id LIMIT ${BATCH} FOR NO KEY UPDATE))
         RETURNING 1`,
        [tenantId, name, newName, seq],
      );
      if (moved.length < BATCH) await transaction.prisma.agentRename.deleteMany({ where: { tenantId, seq } });
      return true;
    });
  }
}
