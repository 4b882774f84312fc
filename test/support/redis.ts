import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions as ClientOptions } from 'ioredis';
import { freePort } from './ports.js';
import { startProcess } from './processes.js';
import { hasProgram } from './programs.js';
import { scratchFolder } from './scratch.js';

export const hasRedis = hasProgram('redis-server');

export interface TestRedis {
  url: string;
  readonly pid: number;
  stop(): Promise<void>;
  kill(): Promise<void>;
  /** Starts it again on the same port, stopping it first if it runs. It keeps nothing on disk, so it is empty. */
  restart(): Promise<void>;
}

interface RedisOptions {
  /** As in its configuration file. With `tls-cert-file`, it speaks only TLS. */
  settings?: Record<string, string>;
  program?: string;
}

export async function startRedis({ settings = {}, program = 'redis-server' }: RedisOptions = {}): Promise<TestRedis> {
  const port = await freePort();
  const hasTls = 'tls-cert-file' in settings;
  async function launch() {
    const ports = hasTls ? { port: '0', 'tls-port': `${port}` } : { port: `${port}` };
    const all = { bind: '127.0.0.1', save: '', dbfilename: `hookline-${port}.rdb`, ...ports, ...settings };
    const args = Object.entries(all).flatMap(([name, value]) => [`--${name}`, ...value.split(' ')]);
    const started = startProcess(program, args, { cwd: tmpdir() });
    await started.printed(/ready to accept connections/i);
    return started;
  }
  let server = await launch();
  return {
    url: `${hasTls ? 'rediss' : 'redis'}://127.0.0.1:${port}`,
    get pid() {
      return server.pid;
    },
    stop: async () => void (await server.stop()),
    kill: async () => void (await server.kill()),
    async restart() {
      await server.stop();
      server = await launch();
    },
  };
}

/** Runs one command on a connection of its own. */
export async function command(url: string, words: string, options: ClientOptions = {}): Promise<any> {
  const client = new Redis(url, options);
  const [name, ...args] = words.split(' ');
  try {
    return await client.call(name!, ...args);
  } finally {
    client.disconnect();
  }
}

const SLOTS = 16_384;

/** Primaries that share the slots evenly, then any replicas of the first. One alone is many hosts' "cluster mode". */
export async function startRedisCluster(
  primaries: number,
  { settings, program, replicas = 0 }: RedisOptions & { replicas?: number } = {},
  client?: ClientOptions,
) {
  const nodes = await Promise.all(
    Array.from({ length: primaries + replicas }, async (_, index) => {
      const busPort = await freePort();
      const own = { 'cluster-enabled': 'yes', 'cluster-port': `${busPort}`, dir: scratchFolder('redis') };
      const node = await startRedis({ settings: { ...own, ...settings }, program });
      const ask = (words: string) => command(node.url, `CLUSTER ${words}`, client);
      const [first, end] = [index, index + 1].map((part) => Math.floor((SLOTS * part) / primaries));
      if (index < primaries) await ask(`ADDSLOTSRANGE ${first} ${end! - 1}`);
      await ask(`SET-CONFIG-EPOCH ${index + 1}`);
      return Object.assign(node, { ask, address: `127.0.0.1 ${new URL(node.url).port} ${busPort}` });
    }),
  );
  for (const [index, { ask }] of nodes.entries()) {
    for (const { address } of nodes.slice(index + 1)) await ask(`MEET ${address}`);
  }
  for (const { ask } of nodes) while (!(await ask('INFO')).includes('cluster_state:ok')) await sleep(50);
  for (const { ask } of nodes.slice(primaries)) await ask(`REPLICATE ${await nodes[0]!.ask('MYID')}`);
  return { nodes, stop: () => Promise.all(nodes.map((node) => node.kill())) };
}
