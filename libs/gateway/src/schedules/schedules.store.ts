import { Inject, Injectable } from '@nestjs/common';
import { newId, notFound } from '#contracts';
import { Database, type Reader, type Rows, type Settings, Vault } from '#platform';
import { newestFirst, type PageQuery, SETTINGS } from '../infra/index.js';
import { changedFields, checkCanAdd, checkNameIsFree, checkUnused, type ConfigTransaction } from '../tenancy/index.js';
import { specOf } from './schedule-spec.js';
import type { ScheduleSpec } from './schedules.dto.js';
import { nextFiring } from './cron.js';

const TIMING = ['cron', 'timezone', 'enabled'];

export type StoredSchedule = Rows.Schedule & { spec: ScheduleSpec };

@Injectable()
export class SchedulesStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  list(tenantId: string, query: PageQuery): Promise<Rows.Schedule[]> {
    return this.database.prisma.schedule.findMany(newestFirst('sch', query, { tenantId }));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredSchedule[]> {
    const rows = await prisma.schedule.findMany({ where: { tenantId }, orderBy: { id: 'asc' } });
    return rows.map((row) => ({ ...row, spec: specOf(row) }));
  }

  async find(tenantId: string, id: string, { prisma }: Reader = this.database): Promise<Rows.Schedule> {
    const row = await prisma.schedule.findFirst({ where: { tenantId, id } });
    if (!row) throw notFound('schedule', id);
    return row;
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: ScheduleSpec): Promise<Rows.Schedule> {
    const { schedule } = transaction.prisma;
    const limit = this.settings.limits.schedulesPerTenant;
    await checkCanAdd(schedule, { noun: 'schedule', tenantId, name: spec.name, limit });
    const id = newId('sch');
    const row = await schedule.create({ data: { id, tenantId, ...columnsOf(spec), ...timingOf(spec) } });
    transaction.changed({ resource: 'schedule', action: 'created', id, name: spec.name });
    return row;
  }

  async update(transaction: ConfigTransaction, stored: Rows.Schedule, spec: ScheduleSpec): Promise<Rows.Schedule> {
    const { id, tenantId, name } = stored;
    const fields = changedFields(specOf(stored), spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      await checkNameIsFree(transaction.prisma.schedule, { noun: 'schedule', tenantId, name: spec.name });
      await checkUnused(transaction, this.vault, tenantId, { resource: 'schedule', name, newName: spec.name });
    }
    const timing = fields.some((field) => TIMING.includes(field)) && timingOf(spec);
    const data = { ...columnsOf(spec), ...timing, updatedAt: new Date() };
    const row = await transaction.prisma.schedule.update({ where: { id }, data });
    transaction.changed({ resource: 'schedule', action: 'updated', id, name: spec.name, fields });
    return row;
  }

  async remove(transaction: ConfigTransaction, { id, name }: Rows.Schedule): Promise<void> {
    await transaction.prisma.schedule.delete({ where: { id } });
    transaction.changed({ resource: 'schedule', action: 'deleted', id, name });
  }
}

function columnsOf(spec: ScheduleSpec): Pick<Rows.Schedule, keyof ScheduleSpec> {
  return { ...spec, data: spec.data.text, metadata: spec.metadata.text };
}

/** Counts the next firing from now. A firing under way then no longer decides when the next one is. */
function timingOf(spec: ScheduleSpec): Pick<Rows.Schedule, 'nextRunAt' | 'firingId' | 'takenUntil'> {
  return { nextRunAt: spec.enabled ? nextFiring(spec, new Date()) : null, firingId: null, takenUntil: null };
}
