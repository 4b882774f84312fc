export * from './data-folder.js';
export * from './disk.js';
export { packageRoot } from './package-root.js';
export { checkPort } from './ports.js';
export * from './private-postgres.js';
