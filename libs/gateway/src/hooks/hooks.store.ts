import { Inject, Injectable } from '@nestjs/common';
import { newId, notFound } from '#contracts';
import { channelKind, kindNamed, newSecret } from '#hooks';
import { Database, type Reader, type Settings, Vault } from '#platform';
import { HookStatesStore } from '../delivery/index.js';
import { newestFirst, type PageQuery, SETTINGS } from '../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkStillThere,
  checkUnused,
  type ConfigTransaction,
  revised,
  type SigningSecret,
} from '../tenancy/index.js';
import type { CheckedHook } from './check-hook.js';
import { hookColumns, openHook, type StoredHook } from './hook-row.js';
import { updateRows } from './update-rows.js';

interface MadeHook {
  id: string;
  secret?: string;
}

const include = { state: true } as const;
/** A channel's hook is reached only through its channel. */
const UNMANAGED = { kind: { not: channelKind.name } };

@Injectable()
export class HooksStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly states: HookStatesStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredHook[]> {
    const rows = await this.database.prisma.hook.findMany({
      ...newestFirst('hk', query, { tenantId, ...UNMANAGED }),
      include,
    });
    return rows.map((row) => openHook(row, this.vault));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredHook[]> {
    const rows = await prisma.hook.findMany({ where: { tenantId, ...UNMANAGED }, orderBy: { id: 'asc' }, include });
    return rows.map((row) => openHook(row, this.vault));
  }

  async find(tenantId: string, id: string, { prisma }: Reader = this.database): Promise<StoredHook> {
    const row = await prisma.hook.findFirst({ where: { tenantId, id, ...UNMANAGED }, include });
    if (!row) throw notFound('hook', id);
    return openHook(row, this.vault);
  }

  async insert(
    transaction: ConfigTransaction,
    tenantId: string,
    checked: CheckedHook,
  ): Promise<StoredHook & { secret?: string }> {
    const { spec } = checked;
    const limit = this.settings.limits.hooksPerTenant;
    const count = ({ where }: { where: object }): Promise<number> =>
      transaction.prisma.hook.count({ where: { ...where, ...UNMANAGED } });
    await checkCanAdd({ count }, { noun: 'hook', tenantId, name: spec.name, limit });
    await checkStillThere(transaction, tenantId, spec.config);
    const [{ id, secret }] = (await this.insertMany(transaction, tenantId, [checked])) as [MadeHook];
    return { ...(await this.find(tenantId, id, transaction)), secret };
  }

  /** The caller has checked the names and the limit. Ids rise in the order given. */
  async insertMany(transaction: ConfigTransaction, tenantId: string, hooks: CheckedHook[]): Promise<MadeHook[]> {
    if (hooks.length === 0) return [];
    const made = hooks.map(({ spec, secret }) => ({
      id: newId('hk'),
      spec,
      secret: kindNamed(spec.kind).signs ? (secret ?? newSecret()) : undefined,
    }));
    await transaction.prisma.hook.createMany({
      data: made.map(({ id, spec, secret }) => ({ ...hookColumns(this.vault, id, spec, secret), id, tenantId })),
    });
    await transaction.prisma.hookState.createMany({ data: made.map(({ id }) => ({ hookId: id })) });
    for (const { id, spec } of made) transaction.changed({ resource: 'hook', action: 'created', id, name: spec.name });
    return made;
  }

  async update(transaction: ConfigTransaction, stored: StoredHook, wanted: CheckedHook): Promise<StoredHook> {
    const { id, tenantId, name } = stored.row;
    const { name: newName, config } = wanted.spec;
    if (newName !== name) {
      await checkNameIsFree(transaction.prisma.hook, { noun: 'hook', tenantId, name: newName });
      await checkUnused(transaction, this.vault, tenantId, { resource: 'hook', name, newName });
    }
    if (changedFields(stored.spec, wanted.spec).includes('config'))
      await checkStillThere(transaction, tenantId, config);
    await this.updateMany(transaction, [{ stored, wanted }]);
    return this.find(tenantId, id, transaction);
  }

  /**
   * A few statements however many hooks there are, since the tenant's events wait meanwhile. A change to how a hook
   * is called gives it a fresh start, and so does starting it again.
   */
  async updateMany(
    transaction: ConfigTransaction,
    updates: { stored: StoredHook; wanted: CheckedHook }[],
  ): Promise<void> {
    const changes = updates
      .map(({ stored, wanted: { spec, secret: given } }) => {
        const secret = given !== undefined && this.signsOnlyWith(stored, given) ? undefined : given;
        const fields = [...changedFields(stored.spec, spec), ...(secret === undefined ? [] : ['secret'])];
        return { id: stored.id, row: stored.row, spec, secret, fields };
      })
      .filter(({ fields }) => fields.length > 0);
    if (changes.length === 0) return;
    const rows = changes.map(({ id, row, spec, secret }) => {
      const { secrets = row.secrets, ...columns } = hookColumns(this.vault, id, spec, secret);
      const disabledReason = spec.enabled ? null : row.disabledReason;
      return { ...columns, id, secrets, disabledReason, revision: row.revision + 1, updatedAt: new Date() };
    });
    await updateRows(transaction, 'hookline.hooks', rows);
    await this.states.reset(
      transaction,
      changes.map(({ id, spec, fields }) => ({ id, fields: fields.filter((field) => !halts(spec, field)) })),
    );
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

  private signsOnlyWith(hook: StoredHook, secret: string): boolean {
    return this.secretsOf(hook).every((each) => each.secret === secret);
  }
}

/** Pausing or disabling a hook mends nothing, so its health stays as it was. */
function halts({ paused, enabled }: CheckedHook['spec'], field: string): boolean {
  return (field === 'paused' && paused) || (field === 'enabled' && !enabled);
}
