// Raises events at set times.

export { checkSchedule, FIRING_TYPE, newSchedule, redactedSchedule, specOf } from './schedule-spec.js';
export { CreateScheduleDto, type ScheduleSpec } from './schedules.dto.js';
export { SchedulesApiModule, SchedulesModule, SchedulesWorkerModule } from './schedules.module.js';
export { SchedulesStore } from './schedules.store.js';
