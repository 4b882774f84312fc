export { backUp } from './back-up.js';
export { checkBackup, saveBackup } from './backup-file.js';
export { laterRemovals, type Removal } from './later-removals.js';
export { DatabaseNotEmpty, restore } from './restore.js';
