import type { Json } from '#contracts';
import { type Api, withQuery } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { note } from '../api/output.js';
import { Patience } from '../api/patience.js';

const WAIT_SECONDS = 25;
const SILENCE_MS = (WAIT_SECONDS + 20) * 1000;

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

  get(path: string): Promise<Json> {
    return this.patience.call(() =>
      this.api.call('GET', path, undefined, { signal: this.signal, timeoutMs: SILENCE_MS }),
    );
  }

  private async page(parameters: Record<string, string | number>): Promise<Page> {
    const answer = await this.get(withQuery('/v1/events/follow', { ...this.selection, ...parameters }));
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
