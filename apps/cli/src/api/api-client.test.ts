import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { ApiClient } from './api-client.js';
import { announceServer } from './local-server.js';

test("a missing key sends the user to the server's folder only from elsewhere", () => {
  const dataDir = scratchFolder('data');
  const env = { HOOKLINE_DATA_DIR: dataDir };
  expect(() => new ApiClient({}, env)).toThrow('or run this in the folder where Hookline is running');

  announceServer(dataDir, 'http://127.0.0.1:4665');
  expect(() => new ApiClient({}, env)).toThrow(`set it to a tenant's API key, since ${dataDir} has no api-key`);
  expect(() => new ApiClient({ tenant: 'acme' }, env)).toThrow(
    `set it to the admin key, since ${dataDir} has no admin-key`,
  );
});
