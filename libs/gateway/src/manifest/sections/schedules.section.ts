import { Inject, Injectable } from '@nestjs/common';
import type { Rows, Settings, Transaction } from '#platform';
import { changedFields } from '../../configuration/changed-fields.js';
import type { ConfigTransaction } from '../../configuration/config-changes.store.js';
import { checkSchedule, newSchedule, specOf } from '../../schedules/schedule-spec.js';
import { CreateScheduleDto, type ScheduleSpec } from '../../schedules/schedules.dto.js';
import { SchedulesStore } from '../../schedules/schedules.store.js';
import { SETTINGS } from '../../server/tokens.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';

@Injectable()
export class SchedulesSection implements Section<CreateScheduleDto, Rows.Schedule, ScheduleSpec> {
  static readonly key = 'schedules';
  static readonly resource = 'schedule';
  static readonly shape = CreateScheduleDto;
  readonly limit: number;

  constructor(
    private readonly schedules: SchedulesStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    this.limit = settings.limits.schedulesPerTenant;
  }

  load(transaction: Transaction, tenantId: string): Promise<Rows.Schedule[]> {
    return this.schedules.all(tenantId, transaction);
  }

  nameOf({ name }: Rows.Schedule): string {
    return name;
  }

  view(stored: Rows.Schedule): View {
    const spec = specOf(stored);
    return { clear: spec, shown: spec };
  }

  export(stored: Rows.Schedule): object {
    const spec = specOf(stored);
    const { name, cron } = spec;
    const fields = changedFields(newSchedule({ name, cron }), spec) as (keyof ScheduleSpec)[];
    return { name, cron, ...Object.fromEntries(fields.map((field) => [field, spec[field]])) };
  }

  check(entry: CreateScheduleDto, stored?: Rows.Schedule): Checked<ScheduleSpec> {
    const wanted = newSchedule(entry);
    checkSchedule(wanted, this.settings.limits, stored && specOf(stored));
    return { wanted, view: { clear: wanted, shown: wanted } };
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    { remove, update, create }: Writes<Rows.Schedule, ScheduleSpec>,
  ): Promise<Created[]> {
    for (const stored of remove) await this.schedules.remove(transaction, stored);
    for (const { stored, wanted } of update) await this.schedules.update(transaction, stored, wanted);
    const created: Created[] = [];
    for (const wanted of create) created.push({ id: (await this.schedules.insert(transaction, tenantId, wanted)).id });
    return created;
  }
}
