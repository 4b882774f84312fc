export { backUp } from './back-up.js';
export { checkBackup } from './backup-file.js';
export { laterRemovals, type Removal } from './later-removals.js';
export { DatabaseNotEmpty, restore } from './restore.js';
export { saveBackup } from './save.js';
