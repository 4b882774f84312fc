import type { Connection, ConnectionKind } from '#contracts';
import type { Egress } from '#egress';
import type { Draft } from './draft.js';
import type { EmbeddingRequest } from './embeddings.js';
import type { ModelErrorKind } from './model-error.js';
import type { ModelRequest } from './request.js';
import type { SpeechRequest } from './speech.js';

export interface Exchange {
  /** The provider writes the answer here, streaming it if the draft has a listener. */
  draft: Draft;
  signal: AbortSignal;
  offer: Offer;
}

/** Whether a request may use a feature. Ask only where it would be used: a refusal is then put down to it. */
export type Offer = (feature: Feature) => boolean;

/** One connection's SDK client. */
export interface Wire {
  send(request: ModelRequest, exchange: Exchange): Promise<void>;
  models(signal: AbortSignal): Promise<Response>;
  /** Unset if the provider makes no embeddings. */
  embed?(request: EmbeddingRequest, signal: AbortSignal): Promise<Response>;
  /** Unset if the provider makes no speech. */
  speak?(request: SpeechRequest, signal: AbortSignal): Promise<Response>;
}

/** A way to write a request that has an alternative, for when a server refuses it. */
export interface Feature {
  /** Matches the refusal's words. Unset: any words may be, so it is given up when nothing else is named. */
  refusal?: RegExp;
  /** The kinds of failure that may be a refusal of it. Unset: `invalid_request` and `server`. */
  kinds?: readonly ModelErrorKind[];
  /** The fault lay in one conversation and not in the server, so it is not remembered. */
  once?: boolean;
  /** Its alternative is as good, so even a doubtful refusal is remembered. */
  dispensable?: boolean;
  /** What of a request a refusal may be about. It is remembered only for requests that are alike in this. */
  scope?: (request: ModelRequest) => string | undefined;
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
