// Takes events through the blocking hooks to the commit. Also their history, sessions, approvals and erasure.

export { approvalDto } from './approvals/approvals.dto.js';
export { ApprovalsStore, decisionOf, reasonOf } from './approvals/approvals.store.js';
export * from './erasure/data-eraser.js';
export { DeletedTenantsStore } from './erasure/deleted-tenants.store.js';
export { ErasureService } from './erasure/erasure.service.js';
export { EVENTS_ROUTINES, EventsApiModule, EventsModule } from './events.module.js';
export * from './gate/gate.service.js';
export { EventRangeDto, PostEventDto, TestEventDto } from './history/events.dto.js';
export { EventsStore } from './history/events.store.js';
export { HorizonStore } from './history/horizon.store.js';
export { EventPublisherService } from './ingest/event-publisher.service.js';
export { idempotencyConflict } from './ingest/idempotency.service.js';
export type { ValidatedEvent } from './ingest/ingest-context.js';
export type { IngestResult } from './ingest/ingest-result.js';
export { IngestService } from './ingest/ingest.service.js';
export { eventFrom } from './ingest/posted-event.js';
export { SessionsStore } from './sessions/sessions.store.js';
