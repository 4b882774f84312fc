export { backUp } from './back-up.js';
export { checkBackup, saveBackup } from './backup-file.js';
export { findLaterRemovals, type Removal } from './later-removals.js';
export { DatabaseNotEmpty, restore } from './restore.js';
