import { Inject, Injectable } from '@nestjs/common';
import type { Rows, Settings, Transaction } from '#platform';
import { changedPart } from '../../configuration/changed-fields.js';
import type { ConfigTransaction } from '../../configuration/config-changes.store.js';
import { checkSchedule, newSchedule, specOf } from '../../schedules/schedule-spec.js';
import { CreateScheduleDto, type ScheduleSpec } from '../../schedules/schedules.dto.js';
import { SchedulesStore } from '../../schedules/schedules.store.js';
import { SETTINGS } from '../../server/tokens.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { writeEach } from './write-each.js';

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
    return { name, cron, ...changedPart(newSchedule({ name, cron }), spec) };
  }

  check(entry: CreateScheduleDto, stored?: Rows.Schedule): Checked<ScheduleSpec> {
    const wanted = newSchedule(entry);
    checkSchedule(wanted, this.settings.limits, stored && specOf(stored));
    return { wanted, view: { clear: wanted, shown: wanted } };
  }

  write(
    transaction: ConfigTransaction,
    tenantId: string,
    writes: Writes<Rows.Schedule, ScheduleSpec>,
  ): Promise<Created[]> {
    return writeEach(this.schedules, transaction, tenantId, writes);
  }
}
