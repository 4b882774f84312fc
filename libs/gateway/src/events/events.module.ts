import { Module } from '@nestjs/common';
import { DeliveryModule } from '../delivery/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { ApprovalsController } from './approvals/approvals.controller.js';
import { ApprovalsService } from './approvals/approvals.service.js';
import { ApprovalsStore } from './approvals/approvals.store.js';
import { DeletedTenantsStore } from './erasure/deleted-tenants.store.js';
import { ErasureService } from './erasure/erasure.service.js';
import { ErasureStore } from './erasure/erasure.store.js';
import { UsersController } from './erasure/users.controller.js';
import { GateService } from './gate/gate.service.js';
import { EventsController } from './history/events.controller.js';
import { EventsStore } from './history/events.store.js';
import { FollowService } from './history/follow.service.js';
import { FollowStore } from './history/follow.store.js';
import { HistoryStore } from './history/history.store.js';
import { HorizonStore } from './history/horizon.store.js';
import { EventSearchService } from './history/search.service.js';
import { UserBackfillStore } from './history/user-backfill.store.js';
import { AdmissionService } from './ingest/admission.service.js';
import { CommitService } from './ingest/commit.service.js';
import { EventPublisherService } from './ingest/event-publisher.service.js';
import { claimKeys, IdempotencyService, setClaimExpiry } from './ingest/idempotency.service.js';
import { IngestController } from './ingest/ingest.controller.js';
import { IngestService } from './ingest/ingest.service.js';
import { ScreeningService } from './ingest/screening.service.js';
import { SyncHooksService } from './ingest/sync-hooks.service.js';
import { SessionsController } from './sessions/sessions.controller.js';
import { SessionsService } from './sessions/sessions.service.js';
import { SessionsStore } from './sessions/sessions.store.js';

const EXPORTED = [
  ApprovalsStore,
  DeletedTenantsStore,
  ErasureService,
  EventsStore,
  GateService,
  HistoryStore,
  IngestService,
  EventPublisherService,
  UserBackfillStore,
  SessionsStore,
];

/** What every process has. */
@Module({
  imports: [TenancyModule, DeliveryModule],
  providers: [
    ...EXPORTED,
    AdmissionService,
    CommitService,
    ErasureStore,
    IdempotencyService,
    ScreeningService,
    SyncHooksService,
  ],
  exports: EXPORTED,
})
export class EventsModule {}

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, DeliveryModule, EventsModule],
  controllers: [IngestController, EventsController, ApprovalsController, SessionsController, UsersController],
  providers: [ApprovalsService, EventSearchService, FollowService, FollowStore, HorizonStore, SessionsService],
  exports: [HorizonStore],
})
export class EventsApiModule {}

/** The database functions that this room calls. */
export const EVENTS_ROUTINES = [claimKeys, setClaimExpiry];
