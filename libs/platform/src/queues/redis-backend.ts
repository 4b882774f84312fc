import { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { type QueueBackend, type BackendOptions, PROBE_QUEUE } from './backend.js';
import { connectRedis, explainRedis, nameOf, nodeOf, type RedisNode } from './redis-connection.js';

const PREFIX = 'hookline';
/** A script may only touch keys of one slot, and a part in braces puts them all in one. */
const CLUSTER_PREFIX = 'hookline:{queues}';
const MAX_REDIRECTS = 3;

/**
 * Finds the server that holds the queues. In a cluster they all live in one slot, so a plain client for that slot's
 * node will do: when the slot moves, or its node fails over, the backend fails and is opened anew.
 */
export class RedisLocator {
  /** The cluster's nodes as last seen, for when the one in the URL is down. */
  private others: RedisNode[] = [];

  constructor(private readonly url: string) {}

  async open(options: BackendOptions): Promise<QueueBackend> {
    let failure: unknown;
    for (const node of [nodeOf(this.url), ...this.others]) {
      try {
        return await this.openAt(node, options, MAX_REDIRECTS);
      } catch (error) {
        failure ??= error;
        if (options.signal.aborted) break;
      }
    }
    throw failure;
  }

  private async openAt(node: RedisNode, options: BackendOptions, redirects: number): Promise<QueueBackend> {
    const explain = (error: Error): string => explainRedis(error, this.url, node);
    let client: Redis | undefined;
    try {
      const connection = (client = await connectRedis(this.url, node, options));
      const prefix = (await hasSlots(client)) ? CLUSTER_PREFIX : PREFIX;
      if (prefix === CLUSTER_PREFIX) this.others = await nodesOf(client, node).catch(() => this.others);
      await probeBlockingPop(client, `${prefix}:${PROBE_QUEUE}:wait`);
      // BullMQ's check of the version needs INFO too, and prints plain text about the eviction policy.
      const shared = { connection, prefix, skipVersionCheck: true };
      return {
        name: nameOf(node),
        configWarning: await evictionWarning(client),
        createQueue: (name, more) => new Queue(name, { ...more, ...shared }),
        createWorker: (name, process, more) => new Worker(name, process, { ...more, ...shared }),
        explain,
        close: () => connection.disconnect(),
      };
    } catch (error) {
      client?.disconnect();
      const [, host, port] = /^MOVED \d+ (.*):(\d+)$/.exec((error as Error).message) ?? [];
      if (!port || redirects === 0) throw new Error(explain(error as Error), { cause: error });
      return this.openAt({ host: hostOr(host, node), port: Number(port) }, options, redirects - 1);
    }
  }
}

/** By trying, since hosted clusters behind one address call themselves standalone and still have slots. */
async function hasSlots(client: Redis): Promise<boolean> {
  try {
    await client.eval('return 1', 2, `${PREFIX}:a`, `${PREFIX}:b`);
    return false;
  } catch (error) {
    if (/CROSSSLOT|same slot|^MOVED|^CLUSTERDOWN/.test((error as Error).message)) return true;
    throw error;
  }
}

/**
 * Tries the command that workers wait with; a cluster answers with the node that has the key. A member is added first so
 * that it returns at once. No short timeout works everywhere: Redis before 7.0.8 takes 1 ms for no limit, and Redis 5 no fraction.
 */
async function probeBlockingPop(client: Redis, key: string): Promise<void> {
  await Promise.all([client.zadd(key, 0, 'probe'), client.bzpopmin(key, 1)]);
}

async function nodesOf(client: Redis, asked: RedisNode): Promise<RedisNode[]> {
  const nodes = (await client.cluster('SLOTS'))
    .flatMap(([, , ...owners]) => owners)
    .map(([host, port]) => ({ host: hostOr(host, asked), port }));
  return [...new Map(nodes.map((node) => [nameOf(node), node])).values()];
}

/** A cluster that does not know a node's address means the one that it was reached by. */
function hostOr(host: string | null | undefined, asked: RedisNode): string {
  return host && host !== '?' ? host : asked.host;
}

/** Jobs have no expiry, so only the `allkeys` policies can take them. */
async function evictionWarning(client: Redis): Promise<QueueBackend['configWarning']> {
  const policy = /^maxmemory_policy:(allkeys\S+)/m.exec(await client.info('memory').catch(() => ''))?.[1];
  if (!policy) return undefined;
  return {
    fault: `its eviction policy ${policy} drops jobs when memory is full, which delays their work`,
    advice: 'Set its maxmemory-policy to noeviction.',
  };
}
