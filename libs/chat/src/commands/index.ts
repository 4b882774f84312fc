export * from './arguments.js';
export * from './level.js';
export * from './parse.js';
export type * from './request.js';
