import { Inject, Injectable } from '@nestjs/common';
import { type HookMode, newId, notFound, Problem, stringify, type Verdict } from '#contracts';
import { kindNamed, newSecret } from '#hooks';
import { Database, type Rows, type Settings, storableText, type Transaction, Vault } from '#platform';
import { configOf, type SigningSecret } from '../configuration/active-hook.js';
import { changedFields } from '../configuration/changed-fields.js';
import { ConfigChangesStore, type ConfigTransaction } from '../configuration/config-changes.store.js';
import { HealthStore } from '../engine/health.store.js';
import type { Causes } from '../engine/work.js';
import { newestFirst, type PageQuery } from '../http/paging.js';
import { SYSTEM } from '../notices/notices.store.js';
import { SETTINGS } from '../server/tokens.js';
import type { CheckedSpec, HookSpec } from './hook-spec.js';

type HookRow = Rows.Hook & { state: Rows.HookState | null };
type HookRevision = Pick<Rows.Hook, 'id' | 'tenantId' | 'revision' | 'name'>;

export interface StoredHook {
  id: string;
  row: HookRow;
  spec: HookSpec;
}

const include = { state: true } as const;
const FRESH_START = { failuresInRow: 0, failingSince: null, probeAt: null };

@Injectable()
export class HooksStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly changes: ConfigChangesStore,
    private readonly health: HealthStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredHook[]> {
    const rows = await this.database.prisma.hook.findMany({ ...newestFirst('hk', query, { tenantId }), include });
    return rows.map((row) => this.open(row));
  }

  async find(
    tenantId: string,
    id: string,
    { prisma }: Pick<Transaction, 'prisma'> = this.database,
  ): Promise<StoredHook> {
    const row = await prisma.hook.findFirst({ where: { tenantId, id }, include });
    if (!row) throw notFound('hook', id);
    return this.open(row);
  }

  async insert(
    transaction: ConfigTransaction,
    tenantId: string,
    checked: CheckedSpec,
  ): Promise<StoredHook & { secret?: string }> {
    const { spec } = checked;
    const limit = this.settings.limits.hooksPerTenant;
    await this.checkNameIsFree(transaction, tenantId, spec.name);
    if ((await transaction.prisma.hook.count({ where: { tenantId } })) >= limit) {
      throw new Problem('limit_reached', `a tenant may have ${limit} hooks; delete one first`);
    }
    const id = newId('hk');
    const secret = kindNamed(spec.kind).signs ? (checked.secret ?? newSecret()) : undefined;
    const data = { ...this.columns(id, spec, secret), id, tenantId, state: { create: {} } };
    const row = await transaction.prisma.hook.create({ data, include });
    transaction.changed({ resource: 'hook', action: 'created', id, name: spec.name });
    return { ...this.open(row), secret };
  }

  /** A change to where or whether it is called gives the hook a fresh start. */
  async update(transaction: ConfigTransaction, stored: StoredHook, { spec, secret }: CheckedSpec): Promise<StoredHook> {
    const { id, tenantId } = stored.row;
    const fields = [...changedFields(stored.spec, spec), ...(secret === undefined ? [] : ['secret'])];
    if (fields.length === 0) return stored;
    if (fields.includes('name')) await this.checkNameIsFree(transaction, tenantId, spec.name);
    const restarts = fields.some((field) =>
      ['config', 'secret', 'enabled', 'paused', 'mode', 'timeoutMs'].includes(field),
    );
    if (restarts) this.health.forgive(id);
    const state = {
      ...(restarts && FRESH_START),
      ...(fields.includes('filter') && { filterError: null, filterErrorAt: null }),
      ...(fields.includes('rateLimit') && { rateAt: null }),
    };
    const data = {
      ...this.columns(id, spec, secret),
      ...revised(),
      ...(spec.enabled && { disabledReason: null }),
      state: { update: state },
    };
    const row = await transaction.prisma.hook.update({ where: { id }, data, include });
    transaction.changed({ resource: 'hook', action: 'updated', id, name: spec.name, fields });
    return this.open(row);
  }

  /** Its deliveries must be cancelled once the transaction has committed. */
  async remove(transaction: ConfigTransaction, { id, spec }: StoredHook): Promise<void> {
    await transaction.prisma.hook.delete({ where: { id } });
    transaction.changed({ resource: 'hook', action: 'deleted', id, name: spec.name });
  }

  secretsOf({ row }: StoredHook): SigningSecret[] {
    return row.secrets ? this.vault.decrypt(row.secrets, row.id) : [];
  }

  async storeSecrets(
    transaction: ConfigTransaction,
    { id, spec }: StoredHook,
    secrets: SigningSecret[],
  ): Promise<void> {
    await transaction.prisma.hook.update({
      where: { id },
      data: { secrets: this.vault.encrypt(secrets, id), ...revised() },
    });
    transaction.changed({ resource: 'hook', action: 'updated', id, name: spec.name, fields: ['secret'] });
  }

  /** Does nothing if the hook has changed since that revision: its owner may just have mended it. */
  async disable({ id, tenantId, revision, name }: HookRevision, reason: string, causes?: Causes): Promise<void> {
    const where = { id, revision, enabled: true };
    if ((await this.database.prisma.hook.count({ where })) === 0) return;
    await this.changes.change({ tenantId, actor: SYSTEM }, async (transaction) => {
      const data = { enabled: false, disabledReason: storableText(reason), ...revised() };
      const { count } = await transaction.prisma.hook.updateMany({ where, data });
      if (count > 0)
        transaction.raise({ type: 'hookline.hook.disabled', data: { hookId: id, hookName: name, reason }, causes });
    });
  }

  /** Async hooks whose calls have all failed, from the first to the latest, for this long. */
  failingFor(ms: number): Promise<(HookRevision & { failingSince: Date })[]> {
    return this.database.query(
      `SELECT h.id, h.tenant_id AS "tenantId", h.revision, h.name, s.failing_since AS "failingSince"
       FROM hookline.hook_states s JOIN hookline.hooks h ON h.id = s.hook_id
       WHERE s.last_failure_at - s.failing_since >= $1 * interval '1 ms' AND h.enabled AND h.mode = 'async' LIMIT 100`,
      [ms],
    );
  }

  /** A retry by hand does not wait for the next probe. */
  async closeBreaker(hookId: string): Promise<void> {
    await this.database.prisma.hookState.updateMany({
      where: { hookId, probeAt: { not: null } },
      data: { probeAt: null, failuresInRow: 0 },
    });
  }

  private async checkNameIsFree({ prisma }: Transaction, tenantId: string, name: string): Promise<void> {
    if ((await prisma.hook.count({ where: { tenantId, name } })) === 0) return;
    throw new Problem(
      'already_exists',
      `a hook named ${JSON.stringify(name)} exists; change that one, or choose another name`,
    );
  }

  private columns(
    id: string,
    spec: HookSpec,
    secret?: string,
  ): Omit<HookSpec, 'config'> & Pick<Rows.Hook, 'config'> & { secrets?: Rows.Hook['secrets'] } {
    const secrets = secret === undefined ? undefined : this.vault.encrypt([{ secret }], id);
    return { ...spec, config: this.vault.encryptText(stringify(spec.config), id), secrets };
  }

  private open(row: HookRow): StoredHook {
    const {
      name,
      kind,
      events,
      filter,
      priority,
      shadow,
      enabled,
      paused,
      ordered,
      timeoutMs,
      retryDelaysMs,
      concurrency,
      rateLimit,
    } = row;
    const spec: HookSpec = {
      name,
      kind,
      config: configOf(row, this.vault),
      events,
      mode: row.mode as HookMode,
      verdicts: row.verdicts as Verdict[],
      filter,
      priority,
      shadow,
      enabled,
      paused,
      ordered,
      timeoutMs,
      onFailure: row.onFailure as HookSpec['onFailure'],
      retryDelaysMs,
      concurrency,
      rateLimit,
    };
    return { id: row.id, row, spec };
  }
}

function revised(): { revision: { increment: 1 }; updatedAt: Date } {
  return { revision: { increment: 1 }, updatedAt: new Date() };
}
