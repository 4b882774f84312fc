// Raises events at set times.

export * from './schedule-spec.js';
export { CreateScheduleDto, type ScheduleSpec } from './schedules.dto.js';
export { SchedulesApiModule, SchedulesModule, SchedulesWorkerModule } from './schedules.module.js';
export { SchedulesStore, type StoredSchedule } from './schedules.store.js';
