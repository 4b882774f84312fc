import { Module } from '@nestjs/common';
import { HeldSocketsStore } from './sockets/held-sockets.store.js';
import { SocketCallsStore } from './sockets/socket-calls.store.js';
import { SocketRelay } from './sockets/socket-relay.js';
import { SocketServer } from './sockets/socket-server.js';
import { LeaseRunners } from './work/lease-runner.js';
import { pendingWorkKinds, PendingWorkMonitor } from './work/pending-work-monitor.js';

const EXPORTED = [HeldSocketsStore, LeaseRunners, PendingWorkMonitor, SocketRelay, SocketServer];

@Module({ providers: [...EXPORTED, SocketCallsStore], exports: EXPORTED })
export class InfraModule {}

/** The database functions that this room calls. */
export const INFRA_ROUTINES = [pendingWorkKinds];
