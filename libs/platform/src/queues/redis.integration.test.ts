import { describe } from 'vitest';
import { hasRedis } from '../../../../test/support/redis.js';
import { redisSuite } from '../../../../test/support/redis-suite.js';

describe.skipIf(!hasRedis)('queues in Redis', () => redisSuite('redis-server'));
