export * from './channels/platform.js';
export * from './commands/index.js';
export type * from './message.js';
export * from './metadata.js';
