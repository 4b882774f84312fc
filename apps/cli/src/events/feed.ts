import type { Json } from '#contracts';
import type { Api } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { note } from '../api/output.js';
import { Patience } from '../api/patience.js';

const WAIT_SECONDS = 25;
const TIMEOUT_MS = 45_000;

export interface Selection {
  type?: string;
  sessionKey?: string;
  verdict?: string;
}

export interface Page {
  events: Json[];
  nextCursor: string;
}

/** A tenant's events in order, for as long as it takes the server to come back. */
export class Feed {
  private readonly patience: Patience;

  constructor(
    private readonly api: Api,
    private readonly selection: Selection,
    private readonly signal: AbortSignal,
  ) {
    this.patience = new Patience(signal, Infinity, () => note('[Hookline is away; trying again]'));
  }

  /** Where to begin. The server has then also accepted the key and the selection. */
  async start(fromStart = false): Promise<string> {
    const { nextCursor } = await this.page({});
    return fromStart ? '0' : nextCursor;
  }

  after(cursor: string): Promise<Page> {
    return this.page({ cursor, wait: WAIT_SECONDS, limit: 100 });
  }

  get(route: string, query?: { wait?: number }): Promise<Json> {
    // The transport adds a long poll's wait to the timeout.
    const timeoutMs = TIMEOUT_MS - (query?.wait ?? 0) * 1000;
    return this.patience.call(() => this.api.call('GET', route, { query, signal: this.signal, timeoutMs }));
  }

  private async page(parameters: { cursor?: string; wait?: number; limit?: number }): Promise<Page> {
    const answer = await this.get('/v1/events/follow', { ...this.selection, ...parameters });
    return { events: answer.get('items')!.items()!, nextCursor: answer.get('nextCursor')!.value as string };
  }
}

/** Runs work for which being ended by this signal is no failure. */
export async function untilStopped(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!signal.aborted || (error instanceof Failure && error.exitCode === EXIT.interrupted)) throw error;
  }
}
