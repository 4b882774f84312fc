import { Inject, Injectable } from '@nestjs/common';
import { type HookMode, newId, notFound, stringify, type Verdict } from '#contracts';
import { kindNamed, newSecret } from '#hooks';
import { Database, type Rows, type Settings, storableText, type Transaction, Vault } from '#platform';
import { configOf, type SigningSecret } from '../configuration/active-hook.js';
import { changedFields } from '../configuration/changed-fields.js';
import { ConfigChangesStore, type ConfigTransaction } from '../configuration/config-changes.store.js';
import { checkCanAdd, checkNameIsFree } from '../configuration/named-resources.js';
import { HealthStore } from '../engine/health.store.js';
import { HOOK_LOCK } from '../engine/routines/locks.js';
import type { Causes } from '../engine/work.js';
import { newestFirst, type PageQuery } from '../http/paging.js';
import { SYSTEM } from '../notices/notices.store.js';
import { SETTINGS } from '../server/tokens.js';
import type { CheckedSpec, HookSpec } from './hook-spec.js';
import { updateRows } from './update-rows.js';

type HookRow = Rows.Hook & { state: Rows.HookState | null };
type HookRevision = Pick<Rows.Hook, 'id' | 'tenantId' | 'revision' | 'name'>;

export interface StoredHook {
  id: string;
  row: HookRow;
  spec: HookSpec;
}

interface NewHook {
  id: string;
  secret?: string;
}

const include = { state: true } as const;
const RESTARTING = ['config', 'secret', 'enabled', 'paused', 'mode', 'timeoutMs'];
const STATE_RESETS = [
  { after: RESTARTING, data: { failuresInRow: 0, failingSince: null, probeAt: null } },
  { after: ['filter'], data: { filterError: null, filterErrorAt: null } },
  { after: ['rateLimit'], data: { rateAt: null } },
];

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

  /** Oldest first. */
  async all({ prisma }: Transaction, tenantId: string): Promise<StoredHook[]> {
    const rows = await prisma.hook.findMany({ where: { tenantId }, orderBy: { id: 'asc' }, include });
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
    await checkCanAdd(transaction.prisma.hook, { noun: 'hook', tenantId, name: spec.name, limit });
    const [{ id, secret }] = (await this.insertMany(transaction, tenantId, [checked])) as [NewHook];
    return { ...(await this.find(tenantId, id, transaction)), secret };
  }

  /** The caller has checked the names and the limit. Ids rise in the order given. */
  async insertMany(transaction: ConfigTransaction, tenantId: string, hooks: CheckedSpec[]): Promise<NewHook[]> {
    if (hooks.length === 0) return [];
    const made = hooks.map(({ spec, secret }) => ({
      id: newId('hk'),
      spec,
      secret: kindNamed(spec.kind).signs ? (secret ?? newSecret()) : undefined,
    }));
    await transaction.prisma.hook.createMany({
      data: made.map(({ id, spec, secret }) => ({ ...this.columns(id, spec, secret), id, tenantId })),
    });
    await transaction.prisma.hookState.createMany({ data: made.map(({ id }) => ({ hookId: id })) });
    for (const { id, spec } of made) transaction.changed({ resource: 'hook', action: 'created', id, name: spec.name });
    return made;
  }

  async update(transaction: ConfigTransaction, stored: StoredHook, wanted: CheckedSpec): Promise<StoredHook> {
    const { id, tenantId, name } = stored.row;
    if (wanted.spec.name !== name)
      await checkNameIsFree(transaction.prisma.hook, { noun: 'hook', tenantId, name: wanted.spec.name });
    await this.updateMany(transaction, [{ stored, wanted }]);
    return this.find(tenantId, id, transaction);
  }

  /**
   * A few statements however many hooks there are, since the tenant's events wait meanwhile. A change to where or
   * whether a hook is called gives it a fresh start.
   */
  async updateMany(
    transaction: ConfigTransaction,
    updates: { stored: StoredHook; wanted: CheckedSpec }[],
  ): Promise<void> {
    const changes = updates
      .map(({ stored, wanted: { spec, secret } }) => {
        const fields = [...changedFields(stored.spec, spec), ...(secret === undefined ? [] : ['secret'])];
        return { id: stored.id, row: stored.row, spec, secret, fields };
      })
      .filter(({ fields }) => fields.length > 0);
    if (changes.length === 0) return;
    const rows = changes.map(({ id, row, spec, secret }) => {
      const { secrets = row.secrets, ...columns } = this.columns(id, spec, secret);
      const disabledReason = spec.enabled ? null : row.disabledReason;
      return { ...columns, id, secrets, disabledReason, revision: row.revision + 1, updatedAt: new Date() };
    });
    await updateRows(transaction, 'hookline.hooks', rows);
    const changing = (names: string[]): string[] =>
      changes.filter(({ fields }) => fields.some((field) => names.includes(field))).map(({ id }) => id);
    for (const id of changing(RESTARTING)) this.health.forgive(id);
    for (const { after, data } of STATE_RESETS) {
      const ids = changing(after);
      if (ids.length > 0) await transaction.prisma.hookState.updateMany({ where: { hookId: { in: ids } }, data });
    }
    for (const { id, spec, fields } of changes)
      transaction.changed({ resource: 'hook', action: 'updated', id, name: spec.name, fields });
  }

  /** Its deliveries must be cancelled once the transaction has committed. */
  remove(transaction: ConfigTransaction, stored: StoredHook): Promise<void> {
    return this.removeMany(transaction, [stored]);
  }

  async removeMany(transaction: ConfigTransaction, hooks: StoredHook[]): Promise<void> {
    if (hooks.length === 0) return;
    const ids = hooks.map(({ id }) => id);
    await transaction.prisma.hook.deleteMany({ where: { id: { in: ids } } });
    for (const { id, spec } of hooks) transaction.changed({ resource: 'hook', action: 'deleted', id, name: spec.name });
  }

  /**
   * A claim writes the states of hooks that have a rate limit or a probe, in any order. Taking its locks first, as it
   * takes them, keeps a change of several hooks from deadlocking with it.
   */
  async holdClaims(transaction: Transaction, hookIds: string[]): Promise<void> {
    if (hookIds.length < 2) return;
    await transaction.query(
      `SELECT pg_advisory_xact_lock(${HOOK_LOCK}, key)::text FROM (
       SELECT DISTINCT hashtext(h.id) AS key FROM hookline.hooks h JOIN hookline.hook_states s ON s.hook_id = h.id
       WHERE h.id = ANY($1) AND (h.rate_limit IS NOT NULL OR s.probe_at IS NOT NULL) ORDER BY key
     ) AS keys`,
      [hookIds],
    );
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
