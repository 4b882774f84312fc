export * from './context.js';
export * from './frames.js';
export * from './view.js';
export * from './wire.js';
