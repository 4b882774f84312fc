import { type Connection, type ConnectionKind, providerUrl } from '#contracts';
import type { Egress } from '#egress';
import type { DraftAnswer } from './draft-answer.js';
import type { EmbeddingRequest } from './embeddings.js';
import type { ModelErrorKind } from './model-error.js';
import type { ModelRequest } from './request.js';
import type { SpeechRequest } from './speech.js';

export interface SendContext {
  /** The provider writes the answer here, streaming it if the draft has a listener. */
  draft: DraftAnswer;
  signal: AbortSignal;
  canUse: FeatureCheck;
}

/** Whether a request may use a feature. Ask only when about to use it, since a rejection is then blamed on it. */
export type FeatureCheck = (feature: RequestFeature) => boolean;

/** One connection's SDK client. */
export interface ProviderClient {
  send(request: ModelRequest, exchange: SendContext): Promise<void>;
  models(signal: AbortSignal): Promise<Response>;
  /** Unset if the provider makes no embeddings. */
  embed?(request: EmbeddingRequest, signal: AbortSignal): Promise<Response>;
  /** Unset if the provider makes no speech. */
  speak?(request: SpeechRequest, signal: AbortSignal): Promise<Response>;
}

/** An optional way to write a request, with a fallback for servers that reject it. */
export interface RequestFeature {
  /** Matches the error message of a rejection. If unset, the feature is blamed when no other one matches. */
  rejection?: RegExp;
  /** The error kinds that can be a rejection of it. The default is `invalid_request` and `server`. */
  kinds?: readonly ModelErrorKind[];
  /** A rejection is about one conversation and not the server, so it is not remembered. */
  once?: boolean;
  /** The fallback is just as good, so even an uncertain rejection is remembered. */
  dispensable?: boolean;
  /** A rejection is remembered only for requests for which this returns the same key. */
  scope?: (request: ModelRequest) => string | undefined;
}

export interface Provider {
  kind: ConnectionKind;
  /** In the order in which they are dropped after a rejection. */
  features: readonly RequestFeature[];
  /** The smallest `maxTokens` that is accepted, for requests that only warm the cache. */
  warmingTokens: number;
  /** Imports the SDK, which is large, only now. */
  connect(connection: Connection, fetcher: Egress['fetch']): Promise<ProviderClient>;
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

/** Sets every option that an SDK would otherwise read from this process's environment. */
export function sdkOptions(connection: Connection, fetcher: Egress['fetch']): SdkOptions {
  const { apiKey, headers } = connection;
  return {
    apiKey: apiKey ?? UNSENT_KEY,
    baseURL: providerUrl(connection),
    defaultHeaders: { ...(apiKey === null && { authorization: null }), ...headers },
    fetch: fetcher,
    maxRetries: 0,
    timeout: SDK_TIMEOUT_MS,
    logLevel: 'off',
  };
}
