export * from './context.js';
export * from './frames.js';
export * from './wire.js';
