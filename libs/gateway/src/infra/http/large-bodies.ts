import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Problem } from '#contracts';
import { FairShareLimiter } from '#platform';
import { overloaded } from './problems.js';

/** A lone tenant may fill three quarters of the memory for large bodies. */
export const INGEST_SHARE_FACTOR = 3;
/** Smaller bodies are bounded well enough by the number of connections. */
const COUNTED_BYTES = 64 * 1024;

/** Bounds the memory that request bodies take while they are read and answered. */
export class LargeBodies {
  private readonly limiter: FairShareLimiter;

  constructor(bytes: number) {
    this.limiter = new FairShareLimiter(bytes, INGEST_SHARE_FACTOR);
  }

  admit(request: FastifyRequest, reply: FastifyReply, length: number): void {
    if (length > COUNTED_BYTES && !this.reserve(request, reply, length)) throw tooMany();
  }

  /** Many clients send even small bodies in chunks, so one counts at its limit only once it has proved large. */
  admitChunked(request: FastifyRequest, reply: FastifyReply, limit: number): void {
    const { raw } = request;
    let seen = 0;
    const count = (chunk: Buffer): void => {
      if ((seen += chunk.length) <= COUNTED_BYTES) return;
      raw.off('data', count);
      // The listener for errors is Fastify's body reader, which answers the request with the error.
      if (raw.listenerCount('error') > 0 && !this.reserve(request, reply, limit)) raw.emit('error', tooMany());
    };
    // Listening any sooner would start the flow before that reader is there.
    raw.once('resume', () => raw.on('data', count));
  }

  private reserve(request: FastifyRequest, reply: FastifyReply, bytes: number): boolean {
    const owner = request.caller?.tenantId ?? '';
    if (reply.raw.destroyed) return true;
    if (this.limiter.available(owner) === 0) return false;
    this.limiter.take(owner, bytes);
    reply.raw.once('close', () => this.limiter.release(owner, bytes));
    return true;
  }
}

function tooMany(): Problem {
  return overloaded('too many large requests are in progress');
}
