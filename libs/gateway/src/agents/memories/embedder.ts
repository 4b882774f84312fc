import { hash } from 'node:crypto';
import { compact } from '#agent';
import type { Connection } from '#contracts';
import type { KindServices } from '#hooks';
import { estimateTokens, ModelClient, ModelError, type Usage } from '#llm';

export interface EmbedderOptions {
  services: KindServices;
  connection: Connection;
  model: string;
  /** The tokens are counted as this agent's. */
  agentId: string;
  /** For all of its calls together. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Fits a model that takes 512 tokens, also in Chinese. */
const SHORT_LENGTH = 250;

/** Makes the vectors of one search, within the tenant's daily budget. Every failure is a ModelError. */
export class Embedder {
  /** Vectors can be compared only if this is the same. */
  readonly identity: string;
  private readonly deadline: number;

  constructor(private readonly options: EmbedderOptions) {
    this.identity = hash('sha256', JSON.stringify([options.connection.baseUrl, options.model]), 'base64url');
    this.deadline = performance.now() + options.timeoutMs;
  }

  /** A text that is too long for the model is known by its start. */
  async embedOne(text: string): Promise<Int8Array> {
    const [vector] = await this.call([text]).catch((error: unknown) => {
      if (!isAboutTheInput(error) || text.length <= SHORT_LENGTH) throw error;
      return this.call([text.slice(0, SHORT_LENGTH)]);
    });
    return vector as Int8Array;
  }

  /**
   * Yields the vectors in order, as they come. A text that the model refuses gets an empty one, so that it does not
   * hold back the others for ever.
   */
  async *embedEach(texts: string[]): AsyncGenerator<Int8Array[]> {
    const [only] = texts.length === 1 ? texts : [];
    try {
      yield only === undefined ? await this.call(texts) : [await this.embedOne(only)];
    } catch (error) {
      if (!isAboutTheInput(error)) throw error;
      if (only !== undefined) return yield [new Int8Array()];
      const half = Math.ceil(texts.length / 2);
      yield* this.embedEach(texts.slice(0, half));
      yield* this.embedEach(texts.slice(half));
    }
  }

  private get remainingMs(): number {
    return Math.max(1, Math.ceil(this.deadline - performance.now()));
  }

  private async call(texts: string[]): Promise<Int8Array[]> {
    const { services, connection, model, agentId, signal } = this.options;
    const tokens = estimateTokens(texts.join(''));
    const grant = await services.tokens.request({ hookId: agentId, tokens, timeoutMs: this.remainingMs, signal });
    if ('refused' in grant) throw new ModelError('billing', grant.refused);
    let usage: Usage | undefined;
    try {
      const client = ModelClient.of(connection, services.egress.fetch);
      const made = await client.embed({ model, texts }, { timeoutMs: this.remainingMs, signal });
      usage = made.usage;
      return made.vectors.map(compact);
    } catch (error) {
      if (error instanceof ModelError) usage = error.usage;
      throw error;
    } finally {
      await grant.settle(usage);
    }
  }
}

function isAboutTheInput(error: unknown): boolean {
  return error instanceof ModelError && (error.kind === 'context_too_long' || error.kind === 'invalid_request');
}
