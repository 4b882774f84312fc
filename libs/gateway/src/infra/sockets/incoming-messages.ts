import { FairShareLimiter } from '#platform';

const MAX_BYTES = 64 * 1024 * 1024;

/** Bounds the memory of large messages that have begun to arrive on sockets and have not been handled. */
export class IncomingMessages {
  private readonly limiter: FairShareLimiter;
  /** By tenant, the bytes of each socket. */
  private readonly arriving = new Map<string, Map<object, number>>();

  constructor(bytes = MAX_BYTES) {
    this.limiter = new FairShareLimiter(bytes);
  }

  add(tenantId: string, socket: object, bytes: number): void {
    const sockets = this.arriving.get(tenantId) ?? new Map<object, number>();
    this.arriving.set(tenantId, sockets.set(socket, (sockets.get(socket) ?? 0) + bytes));
    this.limiter.take(tenantId, bytes);
  }

  /** A tenant's largest message may always go on, or messages that are all half read would wait for ever. */
  mayRead(tenantId: string, socket: object): boolean {
    const sockets = this.arriving.get(tenantId);
    if (!sockets || this.limiter.available(tenantId) > 0) return true;
    const own = sockets.get(socket) ?? 0;
    return [...sockets.values()].every((bytes) => bytes <= own);
  }

  release(tenantId: string, socket: object): void {
    const sockets = this.arriving.get(tenantId);
    this.limiter.release(tenantId, sockets?.get(socket) ?? 0);
    if (sockets?.delete(socket) && sockets.size === 0) this.arriving.delete(tenantId);
  }
}
