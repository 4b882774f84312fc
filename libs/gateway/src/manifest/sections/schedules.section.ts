import { Inject, Injectable } from '@nestjs/common';
import { compileEventPatterns, Pacer } from '#hooks';
import { type Settings, Vault } from '#platform';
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
  type StoredSchedule,
} from '../../schedules/index.js';
import { type ActiveHook, pickChanged } from '../../tenancy/index.js';
import type { PlannedState } from '../planning/planned-state.js';
import { type CheckedEntry, StoreSection } from './section.js';

@Injectable()
export class SchedulesSection extends StoreSection<StoredSchedule> {
  static readonly key = 'schedules';
  static readonly resource = 'schedule';
  static readonly shape = CreateScheduleDto;
  readonly limit: number;
  private readonly rulesByState = new WeakMap<PlannedState, ActiveHook[]>();

  constructor(
    schedules: SchedulesStore,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    super(schedules);
    this.limit = settings.limits.schedulesPerTenant;
  }

  export({ name, cron, spec }: StoredSchedule): object {
    return { name, cron, ...pickChanged(newSchedule({ name, cron }), spec) };
  }

  async check(
    entry: CreateScheduleDto,
    state: PlannedState,
    stored?: StoredSchedule,
  ): Promise<CheckedEntry<ScheduleSpec>> {
    const { limits } = this.settings;
    const given = newSchedule(entry);
    checkSchedule(given, limits, stored?.spec);
    return { spec: await redactedSchedule(given, stored?.id, await this.plannedRules(state), limits) };
  }

  /** A schedule is redacted by the rules that the manifest leaves, so that applying it again changes nothing. */
  private async plannedRules(state: PlannedState): Promise<ActiveHook[]> {
    let rules = this.rulesByState.get(state);
    if (rules) return rules;
    const specs = state
      .all<HookSpec>('hook')
      .filter(({ kind, enabled, events }) => kind === 'rule' && enabled && compileEventPatterns(events)(FIRING_TYPE));
    const pacer = Pacer.forConfig(state.tenantId);
    rules = await pacer.map(specs, (spec) => draftHook(this.vault, state.tenantId, spec).prepare(pacer));
    this.rulesByState.set(state, rules);
    return rules;
  }
}
