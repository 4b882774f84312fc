// HTTP and WebSocket plumbing, leases and periodic tasks. It knows nothing of tenants or events.

export {
  BUDGET_LOCK,
  HOOK_LOCK,
  MEMORY_LOCK,
  MESSAGE_LOCK,
  orderingLockName,
  RUN_ROOM_LOCK,
  TAKE_ORDERING_LOCKS,
  TENANT_LOCK,
  TURNSTILE_LOCK,
} from './advisory-locks.js';
export { trackMethods, wrongMethod } from './http/allowed-methods.js';
export {
  componentSchemas,
  configChoices,
  Documented,
  oneOfKinds,
  refTo,
  Refuses,
  REFUSES,
} from './http/documentation.js';
export { ConditionalCaller, sendEtags } from './http/etags.js';
export {
  bodyOf,
  Criteria,
  headerText,
  idempotencyKeyOf,
  Input,
  MAX_IDEMPOTENCY_KEY,
  queryOf,
  refuseStrayQuery,
  TakesBody,
  TakesIdempotencyKey,
  TakesQuery,
} from './http/input.js';
export { INGEST_GREED, LargeBodies } from './http/large-bodies.js';
export { callerGone, CallerGone, RequestWatch, WaitQuery, WaitSeconds } from './http/long-poll.js';
export {
  badCursor,
  DEFAULT_PAGE,
  idCursor,
  newestFirst,
  type Page,
  pageOf,
  PageQuery,
  pageShape,
  rowsToRead,
} from './http/paging.js';
export {
  answerClientError,
  bodyTooLarge,
  databaseUnavailable,
  type Fallback,
  isTransient,
  noRoute,
  overloaded,
  pathOf,
  PROBLEM_TYPE,
  problemDto,
  ProblemDto,
  ProblemFilter,
} from './http/problems.js';
export { traceRequests } from './http/request-spans.js';
export { INFRA_ROUTINES, InfraModule } from './infra.module.js';
export { lateBinding } from './late-binding.js';
export { LOG, type Platform, PlatformModule, SETTINGS } from './platform.module.js';
export { LIVE_SOCKETS } from './sockets/held-sockets.store.js';
export { PendingCalls } from './sockets/pending-calls.js';
export { relayError, RelayError, type RelayFailure } from './sockets/relay-call.js';
export { SocketRelay } from './sockets/socket-relay.js';
export { CLOSE, type Opener, type OpenSocket, type Receiver, type UpgradeRequest } from './sockets/socket-route.js';
export { SocketServer, UpgradeMessage } from './sockets/socket-server.js';
export { Housekeeping, HousekeepingRunner } from './work/housekeeping.js';
export { type DueRow, type LeasedRow, LeaseRunner, LeaseRunners } from './work/lease-runner.js';
export { Lease, LeaseKeeper, LeaseLost, WorkerStopping } from './work/lease.js';
export { PendingWorkMonitor } from './work/pending-work-monitor.js';
