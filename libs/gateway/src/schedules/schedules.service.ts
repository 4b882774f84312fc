import { Inject, Injectable } from '@nestjs/common';
import type { Rows, Settings } from '#platform';
import { type Page, pageOf, type PageQuery, SETTINGS } from '../infra/index.js';
import { type ActiveHook, type Caller, checkVersion, ConfigCacheStore, ConfigChangesStore } from '../tenancy/index.js';
import { changedSchedule, checkSchedule, FIRING_TYPE, newSchedule, redactedSchedule, specOf } from './schedule-spec.js';
import type { CreateScheduleDto, ScheduleDto, UpdateScheduleDto } from './schedules.dto.js';
import { SchedulesStore } from './schedules.store.js';

@Injectable()
export class SchedulesService {
  constructor(
    private readonly schedules: SchedulesStore,
    private readonly changes: ConfigChangesStore,
    private readonly configs: ConfigCacheStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async create(caller: Caller, request: CreateScheduleDto): Promise<ScheduleDto> {
    const { limits } = this.settings;
    const given = newSchedule(request);
    checkSchedule(given, limits);
    const spec = await redactedSchedule(given, undefined, await this.hooksOnFirings(caller), limits);
    return scheduleDto(
      await this.changes.change(caller, (change) => this.schedules.insert(change, caller.tenantId, spec)),
    );
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<ScheduleDto>> {
    return pageOf(await this.schedules.list(tenantId, query), query, scheduleDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<ScheduleDto> {
    return scheduleDto(await this.schedules.find(tenantId, id));
  }

  async update(caller: Caller, id: string, request: UpdateScheduleDto): Promise<ScheduleDto> {
    const { limits } = this.settings;
    // Only a change of the text redacts it: disabling a schedule must not rewrite its data.
    const hooks = request.data || request.metadata ? await this.hooksOnFirings(caller) : [];
    return this.changes.change(caller, async (change) => {
      const row = await this.schedules.find(caller.tenantId, id, change);
      checkVersion(caller, 'schedule', row);
      const stored = specOf(row);
      const given = changedSchedule(stored, request);
      checkSchedule(given, limits, stored);
      return scheduleDto(await this.schedules.update(change, row, await redactedSchedule(given, id, hooks, limits)));
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (change) =>
      this.schedules.remove(change, await this.schedules.find(caller.tenantId, id, change)),
    );
  }

  private async hooksOnFirings({ tenantId }: Caller): Promise<ActiveHook[]> {
    return (await this.configs.required(tenantId)).hooksFor(FIRING_TYPE).blocking;
  }
}

function scheduleDto(row: Rows.Schedule): ScheduleDto {
  return {
    id: row.id,
    ...specOf(row),
    nextRunAt: row.nextRunAt?.toISOString() ?? null,
    lastRunAt: row.lastRunAt?.toISOString() ?? null,
    lastError: row.lastError,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
