// Raises events at set times.

export { FIRING_TYPE, redactedSchedule } from './redacted-schedule.js';
export { checkSchedule, newSchedule, specOf } from './schedule-spec.js';
export { CreateScheduleDto, type ScheduleSpec } from './schedules.dto.js';
export { SchedulesApiModule, SchedulesModule, SchedulesWorkerModule } from './schedules.module.js';
export { SchedulesStore } from './schedules.store.js';
