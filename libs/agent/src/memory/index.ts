export * from './entry.js';
export { rankByWords } from './lexical.js';
export { fuse } from './ranking.js';
export { fold } from '#contracts/display';
export { compact, rankByMeaning } from './vectors.js';
export * from './wording.js';
