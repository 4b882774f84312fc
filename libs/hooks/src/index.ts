export * from './answer.js';
export { findAttachments } from './attachments.js';
export * from './breaker.js';
export * from './chain.js';
export * from './filter.js';
export * from './headers.js';
export { DataSchema } from './json-schema/data-schema.js';
export { loadSchemaCompiler, type SchemaCompiler } from './json-schema/load-compiler.js';
export { sampleFromSchema } from './json-schema/sample.js';
export { mapSubschemas } from './json-schema/subschemas.js';
export * from './kind.js';
export * from './kinds/channel.kind.js';
export { whitelistNamesSender } from './kinds/chat/whitelist.kind.js';
export {
  checkHttpConfig,
  hideHttpConfig,
  HttpConfig,
  OAuth2Config,
  restoreHttpConfig,
  TlsConfig,
} from './kinds/http/http.config.js';
export { getRequestTemplate } from './kinds/http/request.js';
export * from './kinds/registry.js';
export { checkOpenVikingVersion, OpenVikingClient } from './kinds/openviking/client.js';
export { createSpeakerNamer } from './kinds/openviking/names.js';
export { recallSpeakerMemories } from './kinds/openviking/recall.js';
export { OpenVikingError } from './kinds/openviking/transport.js';
export { DEFAULT_REPLACEMENT, CompiledRule, type RuleConfig, type RuleRedaction } from './kinds/rule.kind.js';
export * from './outcome.js';
export { LARGE_JSON, Pacer, type Pausable } from './pace.js';
export { ANY_WEIGHT, checkPatternWeight } from './pattern.js';
export * from './event-patterns.js';
export {
  type EventRecord,
  hasNoMatch,
  type RedactionPurpose,
  type RedactionRequest,
  redactEvent,
  redactTexts,
  WITHHELD,
} from './redaction/record.js';
export { openTextStream } from './redaction/open-stream.js';
export { type TextStream, UNCHANGED_STREAM } from './redaction/text-stream.js';
export { type CrossStageRule, DEFAULT_PRIORITY, bypassesRule, isRedactingRule } from './redaction/tracker.js';
export * from './retry-schedule.js';
export { SCRIPT_LIMITS } from './sandbox/protocol.js';
export * from './sandbox/sandbox.js';
export { callScriptWithInput, checkScript } from './sandbox/scripts.js';
export type * from './services.js';
export * from './signing.js';
export * from './time-limit.js';
export { encodeTrace, type TraceEntry } from './trace.js';
