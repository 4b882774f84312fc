export * from './event.js';
export * from './limits.js';
export * from './problem.js';
