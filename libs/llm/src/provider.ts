import type { Connection, ConnectionKind } from '#contracts';
import type { Egress } from '#egress';
import type { Draft } from './draft.js';
import type { EmbeddingAnswer, EmbeddingRequest } from './embeddings.js';
import type { ModelRequest } from './request.js';
import type { SpeechRequest } from './speech.js';

export interface Exchange {
  /** The provider writes the answer here, streaming it if the draft has a listener. */
  draft: Draft;
  signal: AbortSignal;
  /** The names of the features that this server has refused for this model. */
  without: ReadonlySet<string>;
}

/** One connection's SDK client. */
export interface Wire {
  send(request: ModelRequest, exchange: Exchange): Promise<void>;
  models(signal: AbortSignal): Promise<string[]>;
  /** Unset if the provider makes no embeddings. */
  embed?(request: EmbeddingRequest, signal: AbortSignal): Promise<EmbeddingAnswer>;
  /** Unset if the provider makes no speech. */
  speak?(request: SpeechRequest, signal: AbortSignal): Promise<Response>;
}

/** A part of a request that can be done without, when a server refuses it. */
export interface Feature {
  name: string;
  /** Matches the refusal. */
  refusal: RegExp;
  usedBy(request: ModelRequest, streamed: boolean): boolean;
}

export interface Provider {
  kind: ConnectionKind;
  /** In the order in which to give them up. */
  features: readonly Feature[];
  /** The least that can be asked for, to fill the cache. */
  warmingTokens: number;
  /** Imports the SDK, which is large, only now. */
  connect(connection: Connection, fetcher: Egress['fetch']): Promise<Wire>;
}

/** The SDKs want a key, and would look for one in our environment and files. This one is never sent. */
const UNSENT_KEY = 'none';
/** The longest that a timer can run: the caller's own limit ends a call. */
const SDK_TIMEOUT_MS = 2 ** 31 - 1;

export interface SdkOptions {
  apiKey: string;
  baseURL: string;
  defaultHeaders: Record<string, string | null>;
  fetch: Egress['fetch'];
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
}

/** States everything that an SDK would otherwise take from this process's environment. */
export function sdkOptions(connection: Connection, makersUrl: string, fetcher: Egress['fetch']): SdkOptions {
  const { apiKey, baseUrl, headers } = connection;
  return {
    apiKey: apiKey ?? UNSENT_KEY,
    baseURL: baseUrl ?? makersUrl,
    defaultHeaders: { ...(apiKey === null && { authorization: null }), ...headers },
    fetch: fetcher,
    maxRetries: 0,
    timeout: SDK_TIMEOUT_MS,
    logLevel: 'off',
  };
}
