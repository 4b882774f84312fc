import { Inject, Injectable } from '@nestjs/common';
import { compilePatterns } from '#hooks';
import { type Rows, type Settings, type Transaction, Vault } from '#platform';
import { draftHook, type HookSpec } from '../../hooks/index.js';
import { SETTINGS } from '../../infra/index.js';
import {
  checkSchedule,
  CreateScheduleDto,
  FIRING_TYPE,
  newSchedule,
  redactedSchedule,
  type ScheduleSpec,
  SchedulesStore,
  specOf,
} from '../../schedules/index.js';
import { type ActiveHook, changedPart, type ConfigTransaction } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { writeEach } from './write-each.js';

@Injectable()
export class SchedulesSection implements Section<CreateScheduleDto, Rows.Schedule, ScheduleSpec> {
  static readonly key = 'schedules';
  static readonly resource = 'schedule';
  static readonly shape = CreateScheduleDto;
  readonly limit: number;
  private readonly rules = new WeakMap<Outlook, ActiveHook[]>();

  constructor(
    private readonly schedules: SchedulesStore,
    private readonly vault: Vault,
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

  async check(
    entry: CreateScheduleDto,
    stored: Rows.Schedule | undefined,
    outlook: Outlook,
  ): Promise<Checked<ScheduleSpec>> {
    const { limits } = this.settings;
    const given = newSchedule(entry);
    checkSchedule(given, limits, stored && specOf(stored));
    const wanted = await redactedSchedule(given, stored?.id, this.rulesIn(outlook), limits);
    return { wanted, view: { clear: wanted, shown: wanted } };
  }

  write(
    transaction: ConfigTransaction,
    tenantId: string,
    writes: Writes<Rows.Schedule, ScheduleSpec>,
  ): Promise<Created[]> {
    return writeEach(this.schedules, transaction, tenantId, writes);
  }

  /** The rules on a firing as the manifest leaves them, so that applying it again changes nothing. */
  private rulesIn(outlook: Outlook): ActiveHook[] {
    const rules =
      this.rules.get(outlook) ??
      outlook
        .all('hook')
        .map(([, spec]) => spec as HookSpec)
        .filter(({ kind, enabled, events }) => kind === 'rule' && enabled && compilePatterns(events)(FIRING_TYPE))
        .map((spec) => draftHook(this.vault, outlook.tenantId, spec));
    this.rules.set(outlook, rules);
    return rules;
  }
}
