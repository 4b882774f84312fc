// HTTP and WebSocket plumbing, leases and periodic tasks. It knows nothing of tenants or events.

export * from './advisory-locks.js';
export { trackMethods, wrongMethod } from './http/allowed-methods.js';
export * from './http/documentation.js';
export { ConditionalCaller, sendEtags } from './http/etags.js';
export * from './http/input.js';
export { INGEST_SHARE_FACTOR, LargeBodies } from './http/large-bodies.js';
export * from './http/long-poll.js';
export * from './http/paging.js';
export * from './http/problems.js';
export { traceRequests } from './http/request-spans.js';
export { type Lane, RequestTurns, type Turn } from './http/request-turns.js';
export { INFRA_ROUTINES, InfraModule } from './infra.module.js';
export { lateBinding } from './late-binding.js';
export * from './platform.module.js';
export { LIVE_SOCKETS } from './sockets/held-sockets.store.js';
export { PendingCalls } from './sockets/pending-calls.js';
export { relayError, RelayError, type RelayFailure } from './sockets/relay-call.js';
export { SocketRelay } from './sockets/socket-relay.js';
export * from './sockets/socket-route.js';
export { SocketServer, UpgradeMessage } from './sockets/socket-server.js';
export { Housekeeping, HousekeepingRunner } from './work/housekeeping.js';
export * from './work/lease-runner.js';
export * from './work/lease.js';
export { MemoryGate } from './work/memory-gate.js';
export { PendingWorkMonitor } from './work/pending-work-monitor.js';
