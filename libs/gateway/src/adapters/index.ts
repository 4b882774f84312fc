// Translates the hooks of coding agents into events, and verdicts into those agents' answers.

export { AdaptersModule } from './adapters.module.js';
export { storedToolCall, withToolName } from './stored-events.js';
