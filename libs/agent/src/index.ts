export * from './host.js';
export * from './loop.js';
export * from './plan.js';
export * from './progress.js';
export * from './prompt.js';
export { blockedBecause } from './steps.js';
export * from './tools/index.js';
export * from './tools/tool.js';
export * from './tools/tool-error.js';
