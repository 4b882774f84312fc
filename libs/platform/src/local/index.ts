export {
  storeFirstKey,
  readStoredFirstKey,
  readStoredSecretKey,
  keyFile,
  openDataFolder,
  replaceSecretKey,
  withStoredKeys,
} from './data-folder.js';
export { packageRoot } from './package-root.js';
export { checkPort } from './ports.js';
export {
  hasPrivateDatabase,
  runningPrivateUrl,
  startPrivatePostgres,
  type PrivatePostgres,
} from './private-postgres.js';
