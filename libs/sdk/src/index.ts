export * from './client.js';
export type { components, operations, paths } from './generated/api.js';
export type * from './hook-event.js';
export * from './metadata-map.js';
export * from './reply.js';
