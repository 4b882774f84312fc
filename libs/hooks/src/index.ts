export * from './answer.js';
export * from './breaker.js';
export * from './chain.js';
export * from './filter.js';
export * from './headers.js';
export * from './kind.js';
export * from './kinds/channel/channel.kind.js';
export * from './kinds/connection.js';
export { endpointOf } from './kinds/http/endpoint.js';
export { checkConfig as checkHttpConfig } from './kinds/http/check-config.js';
export {
  hideConfig as hideHttpConfig,
  restoreConfig as restoreHttpConfig,
  restoreCredentials,
} from './kinds/http/hide-config.js';
export * from './kinds/index.js';
export * from './kinds/openviking/index.js';
export { DEFAULT_REPLACEMENT, type RuleConfig, type RuleRedaction } from './kinds/rule/rule.config.js';
export { Rule } from './kinds/rule/rule.js';
export * from './outcome.js';
export { Pacer } from './pace.js';
export * from './patterns.js';
export { type EventRecord, WITHHELD } from './record.js';
export * from './redact-outside-chain.js';
export { type BorrowedRule, DEFAULT_PRIORITY, outranks, redacts } from './standing-rules.js';
export { encodeTrace, type TraceEntry } from './trace.js';
export * from './retry-schedule.js';
export type * from './runs.js';
export { SCRIPT_LIMITS } from './sandbox/protocol.js';
export * from './sandbox/sandbox.js';
export { callScriptWith, checkScript } from './sandbox/scripts.js';
export * from './signing.js';
export type * from './token-budget.js';
export type * from './users.js';
