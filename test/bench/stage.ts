import { randomBytes } from 'node:crypto';
import { query, withDatabase } from '../support/postgres.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';
import { type Endpoint, type Inspect, startReceiver } from './endpoints.js';
import { Ledger } from './ledger.js';
import type { Product } from './product.js';

const REQUEST_TIMEOUT_MS = 60_000;

/** A request that must succeed. */
export async function callApi(apiKey: string, method: string, url: string, body?: object): Promise<any> {
  const response = await fetch(url, {
    method,
    headers: { authorization: `Bearer ${apiKey}`, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** What any gateway is measured on: a new database, a receiver and a ledger. */
export class Stage {
  readonly ledger = new Ledger();
  /** The gateway's own. */
  readonly processes: Product[] = [];
  databaseUrl!: string;
  protected receiver!: Endpoint;
  protected readonly cleanUps: (() => unknown)[] = [];

  get receiverUrl(): string {
    return this.receiver.url;
  }

  async open(postgresUrl: string, inspect?: Inspect): Promise<void> {
    const name = `bench_${randomBytes(8).toString('hex')}`;
    await query(postgresUrl, `CREATE DATABASE ${name}`);
    this.cleanUps.push(() => query(postgresUrl, `DROP DATABASE ${name} WITH (FORCE)`));
    this.databaseUrl = withDatabase(postgresUrl, name);
    this.receiver = this.own(await startReceiver(this.ledger, inspect));
  }

  /** The gateway stops first, so that it never calls a port that is no longer ours. */
  async stop(): Promise<void> {
    await Promise.all(this.processes.map((each) => each.stop()));
    for (const cleanUp of this.cleanUps.toReversed()) await cleanUp();
  }

  /** Closes it when the stage stops. */
  own<Owned extends Pick<Endpoint, 'close'>>(endpoint: Owned): Owned {
    this.cleanUps.push(() => endpoint.close());
    return endpoint;
  }

  /** A folder that is removed with the stage. */
  folder(): string {
    const folder = scratchFolder('bench');
    const remove = () => removeScratch(folder);
    process.once('exit', remove);
    this.cleanUps.push(() => process.off('exit', remove), remove);
    return folder;
  }

  /** Every contestant's Redis is the same: it evicts nothing, and flushes its log to disk once a second. */
  addDurableRedis(): Promise<TestRedis> {
    return this.addRedis({ dir: this.folder(), appendonly: 'yes', appendfsync: 'everysec' });
  }

  protected async addRedis(settings?: Record<string, string>): Promise<TestRedis> {
    const redis = await startRedis({ settings });
    this.cleanUps.push(() => redis.stop());
    return redis;
  }
}
