import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { newId, Problem } from '#contracts';
import {
  Batcher,
  Database,
  isDatabaseUnavailable,
  type Log,
  Repeater,
  seal,
  type Settings,
  unseal,
  Vault,
} from '#platform';
import { LOG, SETTINGS } from '../../infra/index.js';
import { claimKeys, IDEMPOTENCY_HOURS, type KeyClaim, type KeyState, moveClaims } from './idempotency-routines.js';
import { decodeResult, encodeResult, type IngestResult } from './ingest-result.js';

const MAX_BATCH = 1000;
const HOUR_MS = 3_600_000;
const MAX_POLL_MS = 200;
const RENEWALS_PER_LEASE = 5;

/** One request's use of an idempotency key. */
export class IdempotencyClaim implements KeyClaim {
  readonly key: string;
  readonly fingerprint: string;
  readonly claim = newId('claim');
  /** The first answer, or the refusal. Unset once the key is this request's own. */
  result?: IngestResult | Problem;
  readonly #answerKey: Buffer;

  /** `digest` depends on the request's body, so the stored answer opens only for someone who knows that body. */
  constructor(
    readonly tenant: string,
    callersKey: string,
    digest: Buffer,
  ) {
    this.key = hash('sha256', `${tenant}:${callersKey}`, 'base64url');
    this.fingerprint = digest.toString('base64url', 0, 32);
    this.#answerKey = digest.subarray(32);
  }

  seal(result: IngestResult): Buffer<ArrayBuffer> {
    return seal(this.#answerKey, encodeResult(result), this.key);
  }

  /** Returns false while another request holds the key and has no answer yet. */
  resolve(state: KeyState | undefined): boolean {
    if (!state) return false;
    if (state.claim === this.claim) return true;
    if (state.fingerprint !== this.fingerprint) this.result = idempotencyConflict();
    else if (state.answer)
      this.result = decodeResult(unseal(this.#answerKey, Buffer.from(state.answer, 'base64'), this.key).toString());
    return this.result !== undefined;
  }
}

export function idempotencyConflict(): Problem {
  return new Problem(
    'idempotency_conflict',
    'this idempotency key was used with another body; give each event a key of its own',
  );
}

/** Claims idempotency keys before any hook is called, so that a duplicate waits for the first answer. */
@Injectable()
export class IdempotencyService implements OnModuleDestroy {
  private readonly held = new Set<IdempotencyClaim>();
  private readonly renewer: Repeater;
  private readonly batcher = new Batcher<IdempotencyClaim[], Record<string, KeyState>>({
    run: async (requests): Promise<Record<string, KeyState>[]> => {
      const states = await claimKeys.call(this.database, { claims: requests.flat(), leaseMs: this.settings.leaseMs });
      return requests.map(() => states);
    },
    share: (tickets): number => tickets.length / MAX_BATCH,
    isShared: isDatabaseUnavailable,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    const pauseMs = settings.leaseMs / RENEWALS_PER_LEASE;
    const task = (): Promise<void> => this.move([...this.held], settings.leaseMs);
    this.renewer = new Repeater({ pauseMs, task, onError: (error): void => this.report(error) }).start(pauseMs);
  }

  onModuleDestroy(): Promise<void> {
    return this.renewer.stop();
  }

  ticket(tenantId: string, key: string, body: string): IdempotencyClaim {
    return new IdempotencyClaim(tenantId, key, this.vault.digest(`${JSON.stringify([tenantId, key])}${body}`));
  }

  /** Returns once each ticket has its result or holds its key. The tickets must be of different keys. */
  async claim(tickets: IdempotencyClaim[]): Promise<void> {
    const deadline = performance.now() + this.settings.limits.chainMs + 2 * this.settings.leaseMs;
    let waiting = tickets;
    for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, MAX_POLL_MS)) {
      const states = await this.batcher.add(waiting);
      const resolved = waiting.filter((ticket) => ticket.resolve(states[ticket.key]));
      const own = resolved.filter(({ result }) => result === undefined);
      if (resolved.length === waiting.length) return own.forEach((ticket) => this.held.add(ticket));
      // All or none: two batches that each kept a key of the other's would wait for each other.
      await this.abandon(own);
      waiting = waiting.filter(({ result }) => result === undefined);
      if (performance.now() > deadline) {
        const detail = 'the first request with this idempotency key is still running; send it again shortly';
        throw new Problem('unavailable', detail, { retryAfterSeconds: 5 });
      }
      await sleep(pauseMs * (0.5 + Math.random()));
    }
  }

  /** Only looks: it neither claims the key nor waits for a request that holds it. */
  async eventIdOf({ key, fingerprint }: IdempotencyClaim): Promise<string | undefined> {
    const createdAt = { gte: new Date(Date.now() - IDEMPOTENCY_HOURS * HOUR_MS) };
    const row = await this.database.prisma.idempotencyKey.findFirst({
      where: { key, fingerprint, createdAt },
      select: { eventId: true },
    });
    return row?.eventId ?? undefined;
  }

  /** Replaces the answer that was committed before the sync hooks ran. */
  async complete(ticket: IdempotencyClaim, result: IngestResult): Promise<void> {
    const where = { key: ticket.key, claim: ticket.claim };
    await this.database.prisma.idempotencyKey.updateMany({
      where,
      data: { answer: ticket.seal(result), claimedUntil: null },
    });
  }

  /** For tickets whose answer is stored. */
  forget(tickets: IdempotencyClaim[]): void {
    for (const ticket of tickets) this.held.delete(ticket);
  }

  /** Lets the next request with one of these keys run at once. If this fails, the claims run out by themselves. */
  async abandon(tickets: IdempotencyClaim[]): Promise<void> {
    this.forget(tickets);
    if (!this.database.isAway) await this.move(tickets, -1000).catch((error: unknown) => this.report(error));
  }

  private async move(tickets: IdempotencyClaim[], ms: number): Promise<void> {
    if (tickets.length === 0) return;
    await moveClaims.call(this.database, {
      claims: Object.fromEntries(tickets.map(({ key, claim }) => [key, claim])),
      ms,
    });
  }

  private report(error: unknown): void {
    this.log.warn({ err: error }, 'could not update claims on idempotency keys');
  }
}
