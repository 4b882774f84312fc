import { Worker } from 'node:worker_threads';
import { type Card, type CardRequest, MAX_CARD_CHARACTERS } from './card.js';

const MAX_WAITING = 64;
const MAX_WAITING_OF_TENANT = 16;

/** The drawing timed out, or its thread broke. */
export class CardFailure extends Error {}

interface Job {
  tenantId: string;
  request: CardRequest;
  end(result: Card | CardFailure): void;
}

/** Draws cards one at a time on a worker thread, which stops when idle. Tenants are served round-robin. */
export class CardPainter {
  private worker?: Worker;
  private current?: Job;
  private waiting: Job[] = [];
  private idleTimer?: NodeJS.Timeout;

  constructor(private readonly idleMs = 60_000) {}

  get hasThread(): boolean {
    return this.worker !== undefined;
  }

  async draw(tenantId: string, request: CardRequest, timeoutMs: number): Promise<Card> {
    if (request.markdown.length > MAX_CARD_CHARACTERS) {
      return { refused: `it is longer than ${MAX_CARD_CHARACTERS} characters` };
    }
    const own = this.waiting.filter((job) => job.tenantId === tenantId);
    if (own.length >= MAX_WAITING_OF_TENANT || this.waiting.length >= MAX_WAITING) {
      return { refused: 'too many cards are waiting to be drawn' };
    }
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.expire(job, timeoutMs), timeoutMs);
      const job: Job = {
        tenantId,
        request,
        end(result) {
          clearTimeout(timer);
          if (result instanceof CardFailure) reject(result);
          else resolve(result);
        },
      };
      this.waiting.push(job);
      this.next();
    });
  }

  private next(): void {
    if (this.current) return;
    clearTimeout(this.idleTimer);
    this.current = this.waiting.shift();
    if (this.current) (this.worker ??= this.start()).postMessage(this.current.request);
    else this.idleTimer = setTimeout(() => this.stop(), this.idleMs).unref();
  }

  private finish(result: Card | CardFailure): void {
    const { current, waiting } = this;
    this.current = undefined;
    const served = (job: Job): boolean => job.tenantId === current?.tenantId;
    this.waiting = [...waiting.filter((job) => !served(job)), ...waiting.filter(served)];
    current?.end(result);
    this.next();
  }

  private expire(job: Job, timeoutMs: number): void {
    const failure = new CardFailure(`timed out after ${timeoutMs} ms`);
    if (job === this.current) {
      this.stop();
      this.finish(failure);
    } else {
      this.waiting = this.waiting.filter((other) => other !== job);
      job.end(failure);
    }
  }

  private start(): Worker {
    const worker = new Worker(new URL('./thread/main.js', import.meta.url), {
      // Reading the machine's fonts takes time, and the card brings its own.
      env: { DISABLE_SYSTEM_FONTS_LOAD: '1' },
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: 128 },
    });
    worker.on('message', (card: Card) => {
      if (worker === this.worker) this.finish(card);
    });
    worker.on('error', (error: Error) => {
      if (worker !== this.worker) return;
      this.stop();
      this.finish(new CardFailure(`the card could not be drawn: ${error.message}`));
    });
    worker.unref();
    return worker;
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
