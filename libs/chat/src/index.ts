export * from './channels/platform.js';
export type * from './message.js';
export * from './metadata.js';
