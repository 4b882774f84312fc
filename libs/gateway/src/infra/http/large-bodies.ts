import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Problem } from '#contracts';
import { LARGE_JSON, Pacer, type Pausable } from '#hooks';
import { FairShareLimiter } from '#platform';
import { overloaded } from './problems.js';

/** A lone tenant may fill three quarters of the memory for large bodies. */
export const INGEST_SHARE_FACTOR = 3;
/** Smaller bodies are bounded well enough by the number of connections. */
const COUNTED_BYTES = 64 * 1024;
/** An event stays as its text. Other bodies, such as a chat message, are also decoded and encrypted. */
const COPIES_OFF_INGEST = 4;

/** About what a JSON value takes once a filter or a pattern has read it, which may be a hundred times its text. */
const BYTES_PER_VALUE = 300;
const COUNTED_VALUES = 2000;
const MAX_WAIT_MS = 10_000;

/** The room that one request has taken. It is given back when the request ends, or sooner by a route that lasts long. */
export interface BodyHold {
  releaseBytes(): void;
  releaseParsed(): void;
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Unset for a small body. */
    bodyHold?: BodyHold;
  }
}

/** Bounds the memory that request bodies take while they are read and answered, and has large ones take turns. */
export class LargeBodies {
  private readonly limiter: FairShareLimiter;
  /** For what bodies of many values become. They wait for it, since their bytes are held already. */
  private readonly parsed: FairShareLimiter;
  /** Oldest first. Each starts its request if there is room. */
  private readonly waiting = new Set<() => void>();

  constructor(private readonly bytes: number) {
    this.limiter = new FairShareLimiter(bytes, INGEST_SHARE_FACTOR);
    this.parsed = new FairShareLimiter(bytes);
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

  /**
   * Call it when the body has arrived, and let the route run as soon as the promise resolves, which is in the tenant's
   * turn. There is no promise for a small body.
   */
  beforeParsing(request: FastifyRequest, reply: FastifyReply): Promise<void> | undefined {
    const body = request.body as Buffer | undefined;
    return body && body.length > LARGE_JSON ? this.admitValues(request, reply, body) : undefined;
  }

  private async admitValues(request: FastifyRequest, reply: FastifyReply, body: Buffer): Promise<void> {
    const pacer = new Pacer(request.caller?.tenantId);
    // No one body takes more than a quarter, so that a tenant that overdraws its half still leaves some.
    const maxBytes = this.bytes / 4;
    const values = await pacer.run(estimateValues(body, Math.max(maxBytes / BYTES_PER_VALUE, COUNTED_VALUES)));
    if (values > COUNTED_VALUES) await this.waitForRoom(request, reply, Math.min(values * BYTES_PER_VALUE, maxBytes));
    await pacer.pause();
  }

  private waitForRoom(request: FastifyRequest, reply: FastifyReply, bytes: number): Promise<void> {
    const { parsed, waiting } = this;
    const owner = ownerOf(request);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        waiting.delete(tryToStart);
        reject(tooMany());
      };
      const timer = setTimeout(giveUp, MAX_WAIT_MS).unref();
      const tryToStart = (): void => {
        if (parsed.available(owner) === 0) return;
        clearTimeout(timer);
        if (hasEnded(request, reply)) return giveUp();
        waiting.delete(tryToStart);
        parsed.take(owner, bytes);
        holdUntilEnded(request, reply, 'releaseParsed', () => {
          parsed.release(owner, bytes);
          for (const next of waiting) next();
        });
        resolve();
      };
      waiting.add(tryToStart);
      tryToStart();
    });
  }

  private reserve(request: FastifyRequest, reply: FastifyReply, bytes: number): boolean {
    const owner = ownerOf(request);
    if (hasEnded(request, reply)) return true;
    if (this.limiter.available(owner) === 0) return false;
    const counted = request.routeOptions.config.access?.ingests ? bytes : bytes * COPIES_OFF_INGEST;
    this.limiter.take(owner, counted);
    holdUntilEnded(request, reply, 'releaseBytes', () => this.limiter.release(owner, counted));
    return true;
  }
}

/** A tenant's portals have one share between them, so that strangers cannot take the room for its own events. */
function ownerOf({ caller }: FastifyRequest): string {
  return caller?.portal ? `${caller.tenantId} portals` : (caller?.tenantId ?? '');
}

function hasEnded(request: FastifyRequest, reply: FastifyReply): boolean {
  return reply.raw.destroyed || request.raw.socket.destroyed;
}

function holdUntilEnded(request: FastifyRequest, reply: FastifyReply, part: keyof BodyHold, release: () => void): void {
  const hold = (request.bodyHold ??= { releaseBytes: nothing, releaseParsed: nothing });
  hold[part] = (): void => {
    hold[part] = nothing;
    release();
  };
  onceEnded(request, reply, () => hold[part]());
}

function nothing(): void {}

/** A pipelined response has no socket until those before it are sent, and never closes if the caller hangs up first. */
function onceEnded({ raw: { socket } }: FastifyRequest, { raw: response }: FastifyReply, listener: () => void): void {
  if (response.socket) return void response.once('close', listener);
  socket.once('close', listener);
  response.once('socket', () => {
    socket.off('close', listener);
    response.once('close', listener);
  });
}

const [QUOTE, BACKSLASH, COMMA, OPEN_OBJECT, OPEN_LIST] = Buffer.from('"\\,{[');
const BYTES_BETWEEN_YIELDS = 128 * 1024;

/** In JSON, a comma or an opening bracket comes before each value. Stops counting soon after `enough`. */
function* estimateValues(body: Buffer, enough: number): Pausable<number> {
  let values = 0;
  let inString = false;
  for (let at = 0; at < body.length && values <= enough; yield) {
    for (const end = Math.min(at + BYTES_BETWEEN_YIELDS, body.length); at < end; at++) {
      // Most of a large body is in its strings, and a native search crosses those many times faster.
      if (inString && (at = body.indexOf(QUOTE as number, at)) === -1) return values;
      const byte = body[at];
      if (byte === QUOTE) inString = !inString || isEscaped(body, at);
      else if (byte === COMMA || byte === OPEN_OBJECT || byte === OPEN_LIST) values++;
    }
  }
  return values;
}

function isEscaped(body: Buffer, at: number): boolean {
  let before = at - 1;
  while (body[before] === BACKSLASH) before--;
  return (at - before) % 2 === 0;
}

function tooMany(): Problem {
  return overloaded('too many large requests are in progress');
}
