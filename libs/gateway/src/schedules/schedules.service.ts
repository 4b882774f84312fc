import { Inject, Injectable } from '@nestjs/common';
import type { Rows, Settings } from '#platform';
import { type Caller, ConfigChangesStore } from '../configuration/config-changes.store.js';
import { checkVersion } from '../configuration/versions.js';
import { type Page, pageOf, type PageQuery } from '../http/paging.js';
import { SETTINGS } from '../server/tokens.js';
import { changedSchedule, checkSchedule, newSchedule, specOf } from './schedule-spec.js';
import type { CreateScheduleDto, ScheduleDto, UpdateScheduleDto } from './schedules.dto.js';
import { SchedulesStore } from './schedules.store.js';

@Injectable()
export class SchedulesService {
  constructor(
    private readonly schedules: SchedulesStore,
    private readonly changes: ConfigChangesStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async create(caller: Caller, request: CreateScheduleDto): Promise<ScheduleDto> {
    const spec = newSchedule(request);
    checkSchedule(spec, this.settings.limits);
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

  update(caller: Caller, id: string, request: UpdateScheduleDto): Promise<ScheduleDto> {
    return this.changes.change(caller, async (change) => {
      const row = await this.schedules.find(caller.tenantId, id, change);
      checkVersion(caller, 'schedule', row);
      const stored = specOf(row);
      const spec = changedSchedule(stored, request);
      checkSchedule(spec, this.settings.limits, stored);
      return scheduleDto(await this.schedules.update(change, row, spec));
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (change) =>
      this.schedules.remove(change, await this.schedules.find(caller.tenantId, id, change)),
    );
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
