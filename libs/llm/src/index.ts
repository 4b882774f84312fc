export type { EmbeddingRequest, Embeddings } from './embeddings.js';
export * from './messages.js';
export * from './model-client.js';
export { ModelError, type ModelErrorKind } from './model-error.js';
export { MODEL_CONNECTION_KINDS } from './providers/index.js';
export type * from './request.js';
export { SPEECH_TYPES, type SpeechFormat } from './speech.js';
export { failureOf, jsonIn, jsonOf } from './structured.js';
export * from './usage.js';
