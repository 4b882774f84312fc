export { EchoMask } from './echo-mask.js';
export { Egress, type EgressOptions } from './egress.js';
export { EgressError, type EgressErrorKind } from './egress-error.js';
export type { EgressRequest, EgressResponse } from './exchange.js';
export type { FetchLimits } from './guarded-fetch.js';
export { isAllowedAddress, LOOPBACK_NETWORKS, type Network, parseNetworks } from './networks.js';
export type { Lookup } from './resolver.js';
export { retryAfterMs } from './retry-after.js';
export { credentialsOf, hideCredentials, MAX_URL_LENGTH, parseTarget, type Target } from './target.js';
