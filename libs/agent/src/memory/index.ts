export * from './entry.js';
export { rankByWords } from './lexical.js';
export { fuse } from './ranking.js';
export { compact, rankByMeaning } from './vectors.js';
export * from './wording.js';
