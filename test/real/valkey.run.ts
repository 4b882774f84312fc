import { execFileSync } from 'node:child_process';
import { beforeAll } from 'vitest';
import { redisSuite } from '../support/redis-suite.js';
import { describeWith } from './needs.js';

const valkey = { variable: 'VALKEY_SERVER', command: 'valkey-server', install: "conda-forge's valkey-server" };

describeWith('queues in Valkey', { valkey }, (paths) => {
  beforeAll(() => console.log(String(execFileSync(paths.valkey, ['--version']))));
  redisSuite(paths.valkey);
});
