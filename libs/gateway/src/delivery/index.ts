// Stores events with their deliveries, calls the kinds of hook, and records each attempt.

export { DELIVERY_ROUTINES, DeliveryApiModule, DeliveryModule, DeliveryWorkerModule } from './delivery.module.js';
export { EventPublisher, type InternalEvent } from './event-publisher.js';
export { HealthStore } from './health/health.store.js';
export { HookStatesStore } from './health/hook-states.store.js';
export { KindCallerService } from './kinds/kind-caller.service.js';
export { ChannelSender, HookRuns, KindServicesStore } from './kinds/kind-services.store.js';
export { attemptDto, AttemptDto, DeliveryDto, QueuedDto } from './log/deliveries.dto.js';
export { DeliveriesStore } from './log/deliveries.store.js';
export { checkTakesDeliveries, pastRange, REDELIVERY_PAGE, RedeliveryService } from './log/redelivery.service.js';
export { causedBy, causesOfMessage, countDescendant, MAX_DEPTH, MAX_DESCENDANTS } from './notices/causes.js';
export { noticeEvent, NoticesStore } from './notices/notices.store.js';
export { deleteEvents } from './queue/delete-events.js';
export { DeliveryAnnouncer } from './queue/delivery-announcer.js';
export { DeliveryQueueStore, type EventPayload } from './queue/delivery-queue.store.js';
export type { NewApproval, NewDelivery, NewEvent, Submission } from './queue/delivery.js';
export { type FilterWatcher, newDelivery, shouldDeliver } from './subscription.js';
export { attemptOf, AttemptsService, type LeasedDelivery } from './worker/attempts.service.js';
export { LeasesService } from './worker/leases.service.js';
export { WorkerPoolService } from './worker/worker-pool.service.js';
