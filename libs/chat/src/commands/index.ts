export * from './arguments.js';
export * from './catalog.js';
export * from './level.js';
export * from './parse.js';
export * from './placeholders.js';
export type * from './request.js';
