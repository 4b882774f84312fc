// The wire formats of model providers, as far as the proxy reads and rewrites them.

export * from './answer-relay.js';
export * from './format.js';
export { chatFormat } from './formats/chat.js';
export { embeddingsFormat } from './formats/embeddings.js';
export { anthropicError, openAiError } from './formats/errors.js';
export { messagesFormat } from './formats/messages.js';
export { responsesFormat } from './formats/responses.js';
export { stringAt } from './json-path.js';
export { parseToolInput, plainContent, withParts, withTexts } from './parts.js';
export { keepProtocolFields } from './protocol-fields.js';
export * from './request.js';
