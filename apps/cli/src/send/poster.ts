import { Json } from '#contracts';
import { type Api, refusedWith } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { Patience } from '../api/patience.js';

const GIVE_UP_MS = 60_000;

export function refusal(detail: string): Json {
  return Json.of({ error: { code: 'invalid_request', detail } });
}

/** Posts events that each carry an idempotency key, so that no repeat can double one. */
export class Poster {
  /** Shrinks to what the server, or a proxy before it, takes. */
  private batchSize = 500;
  private readonly patience: Patience;

  constructor(
    private readonly api: Api,
    private readonly dryRun: boolean | undefined,
    private readonly signal: AbortSignal,
    onWait: (failure: Failure) => void,
  ) {
    this.patience = new Patience(signal, GIVE_UP_MS, onWait);
  }

  /** Each event's answer or `{error}`, in order. */
  async *post(events: Json[]): AsyncGenerator<Json> {
    for (let start = 0; start < events.length;) {
      const batch = events.slice(start, start + this.batchSize);
      start += batch.length;
      yield* this.postBatch(batch);
    }
  }

  private async *postBatch(batch: Json[]): AsyncGenerator<Json> {
    try {
      yield* await this.patience.call(() => this.attempt(batch));
    } catch (error) {
      if (!refusedWith(error, 413) && !refusedWith(error, 400)) throw error;
      if (batch.length === 1) return yield refusal((error as Failure).message);
      const half = Math.ceil(batch.length / 2);
      if (refusedWith(error, 413) && half > 1) this.batchSize = Math.min(this.batchSize, half);
      yield* this.post(batch.slice(0, half));
      yield* this.post(batch.slice(half));
    }
  }

  private async attempt(events: Json[]): Promise<Json[]> {
    const options = { query: { dryRun: this.dryRun }, body: { events }, signal: this.signal };
    const answer = await this.api.call('POST', '/v1/events/batch', options);
    const results = answer.get('results')?.items();
    if (results?.length !== events.length)
      throw new Failure(`${this.api.url} did not answer as Hookline does; check HOOKLINE_URL`, EXIT.unavailable);
    for (const { value } of results) {
      const { error } = value as { error?: { status: number; detail: string } };
      // The whole batch is sent again: those that were accepted get their first answer.
      if (error && error.status >= 429)
        throw Object.assign(new Failure(error.detail, EXIT.unavailable), { status: error.status });
    }
    return results;
  }
}
