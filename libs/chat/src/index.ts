export * from './channels/platform.js';
export * from './channels/platforms.js';
export * from './channels/split-text.js';
export * from './commands/index.js';
export type * from './message.js';
export * from './metadata.js';
export * from './card/card.js';
export * from './card/painter.js';
export * from './stages/index.js';
