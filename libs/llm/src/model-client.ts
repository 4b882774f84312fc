import { LRUCache } from 'lru-cache';
import { asString, type Connection, objectsIn } from '#contracts';
import type { Egress } from '#egress';
import { DraftAnswer } from './draft-answer.js';
import { type EmbeddingRequest, type Embeddings, maxAnswerValues, readEmbeddings } from './embeddings.js';
import { userText } from './messages.js';
import { ModelError, toModelError } from './model-error.js';
import { readPayload } from './payloads.js';
import type { Provider, ProviderClient } from './provider.js';
import { PROVIDERS } from './providers/index.js';
import type { CallOptions, Completion, Delta, ModelRequest } from './request.js';
import { ServedModel } from './served-model.js';
import { readAudio, type SpeechRequest } from './speech.js';
import type { Usage } from './usage.js';

const MAX_MODELS = 100;
/** A server may be upgraded, so what was learned about it expires. */
const LEARNED_TTL_MS = 60 * 60 * 1000;

const clients = new WeakMap<Connection, ModelClient>();

/** Wraps an error from the caller's listener, so that it is not mistaken for a failure of the server. */
class ListenerFailure extends Error {}

/** The models behind one connection. Every failure is a ModelError, and none is retried here. */
export class ModelClient {
  private client?: Promise<ProviderClient>;
  private readonly served = new LRUCache<string, ServedModel>({ max: MAX_MODELS, ttl: LEARNED_TTL_MS });

  private constructor(
    private readonly provider: Provider,
    private readonly connection: Connection,
    private readonly fetcher: Egress['fetch'],
  ) {}

  /** The client lives as long as the connection object does. */
  static of(connection: Connection, fetcher: Egress['fetch']): ModelClient {
    const known = clients.get(connection);
    if (known?.fetcher === fetcher) return known;
    const provider = PROVIDERS.find(({ kind }) => kind === connection.kind);
    if (!provider) throw new ModelError('invalid_request', `a connection of the kind ${connection.kind} has no models`);
    const client = new ModelClient(provider, connection, fetcher);
    clients.set(connection, client);
    return client;
  }

  async complete(request: ModelRequest, options: CallOptions): Promise<Completion> {
    const served = this.servedModel(request.model);
    const draft = new DraftAnswer(request, served.quirks, options.onDelta && wrapListener(options.onDelta));
    try {
      return await this.call(options, draft, (client, signal) => served.complete(client, draft, signal));
    } catch (error) {
      if (error instanceof ModelError && draft.hasStarted) error.usage ??= draft.usage();
      throw error;
    }
  }

  /** Has the provider cache the request as far as its last cache mark. It may have no messages yet. */
  async warm(request: Omit<ModelRequest, 'maxTokens'>, { timeoutMs, signal }: CallOptions): Promise<Usage> {
    const { model, system, tools, thinking } = request;
    const messages = request.messages.at(-1)?.role === 'user' ? request.messages : [...request.messages, userText('.')];
    const maxTokens = this.provider.warmingTokens;
    return (await this.complete({ model, system, tools, thinking, messages, maxTokens }, { timeoutMs, signal })).usage;
  }

  embed(request: EmbeddingRequest, options: CallOptions): Promise<Embeddings> {
    return this.call(options, undefined, async (client, signal) => {
      if (!client.embed)
        throw new ModelError('invalid_request', `a connection of the kind ${this.connection.kind} makes no embeddings`);
      const answer = await readPayload(await client.embed(request, signal), maxAnswerValues(request));
      return readEmbeddings(answer, request.texts);
    });
  }

  /** Null if the audio is larger than `maxBytes`. */
  speak(request: SpeechRequest, options: CallOptions): Promise<Buffer | null> {
    return this.call(options, undefined, async (client, signal) => {
      if (!client.speak)
        throw new ModelError('invalid_request', `a connection of the kind ${this.connection.kind} makes no speech`);
      return readAudio(await client.speak(request, signal), request.maxBytes);
    });
  }

  /** The ids of the service's models. It costs no tokens, so it suits a test of the connection. */
  models(options: CallOptions): Promise<string[]> {
    return this.call(options, undefined, async (client, signal) =>
      objectsIn((await readPayload(await client.models(signal))).data).map(({ id }) => asString(id)),
    );
  }

  /** How many estimated tokens of input the model is known to take beside an answer of `maxTokens`. */
  inputLimit(model: string, maxTokens: number): number | undefined {
    return this.served.get(model)?.inputLimit(maxTokens);
  }

  /** Notes that a request fitted once it was cut to this many estimated tokens. */
  rememberInputLimit(model: string, maxTokens: number, tokens: number): void {
    this.servedModel(model).rememberInputLimit(maxTokens, tokens);
  }

  private servedModel(model: string): ServedModel {
    let served = this.served.get(model);
    if (!served) this.served.set(model, (served = new ServedModel(this.provider, this.connection, this.fetcher)));
    return served;
  }

  private async call<Result>(
    { timeoutMs, signal }: CallOptions,
    draft: DraftAnswer | undefined,
    work: (client: ProviderClient, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController();
    const cancel = (): void => controller.abort(new ModelError('cancelled', 'the call to the model was cancelled'));
    const timer = setTimeout(
      () => controller.abort(new ModelError('timeout', `timed out after ${timeoutMs} ms waiting for the model`)),
      timeoutMs,
    );
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      const client = await (this.client ??= this.provider.connect(this.connection, this.fetcher));
      return await work(client, controller.signal).catch((error: unknown) => {
        if (error instanceof ListenerFailure) throw error.cause;
        controller.signal.throwIfAborted();
        throw toModelError(error, this.connection, draft?.hasStarted ?? false);
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }
}

function wrapListener(listener: (delta: Delta) => void): (delta: Delta) => void {
  return (delta) => {
    try {
      listener(delta);
    } catch (cause) {
      throw new ListenerFailure('the listener threw', { cause });
    }
  };
}
