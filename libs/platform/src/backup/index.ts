export { backUp } from './back-up.js';
export { checkBackup } from './backup-file.js';
export { restore } from './restore.js';
export { saveBackup } from './save.js';
