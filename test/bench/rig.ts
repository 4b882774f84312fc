import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { query, withDatabase } from '../support/postgres.js';
import { startRedis } from '../support/redis.js';
import { type Endpoint, startReceiver } from './endpoints.js';
import { type Account, Ledger, MAX_HOOKS } from './ledger.js';
import { type Product, startProduct } from './product.js';
import { EVENT_TYPE, type Load, send, type Sent } from './sender.js';
import { reachesZero } from './waiting.js';

export interface RigOptions {
  queue: 'redis' | 'postgres';
  split: boolean;
  scale: number;
}

const REQUEST_TIMEOUT_MS = 60_000;

/** What a case runs on: a new Hookline on a new database, with a receiver and a ledger. */
export class Rig {
  readonly ledger = new Ledger();
  readonly admin = { apiKey: randomBytes(24).toString('hex') };
  readonly processes: Product[] = [];
  /** Over all loads so far. */
  readonly totals = { accepted: 0, refused: 0 };
  private readonly cleanUps: (() => unknown)[] = [];
  private database!: pg.Client;
  private receiver!: Endpoint;
  private hookCount = 0;

  constructor(private readonly options: RigOptions) {}

  async start(postgresUrl: string): Promise<void> {
    const name = `bench_${randomBytes(8).toString('hex')}`;
    await query(postgresUrl, `CREATE DATABASE ${name}`);
    this.cleanUps.push(() => query(postgresUrl, `DROP DATABASE ${name} WITH (FORCE)`));
    const databaseUrl = withDatabase(postgresUrl, name);
    this.database = new pg.Client({ connectionString: databaseUrl, options: '-c search_path=hookline -c jit=off' });
    await this.database.connect();
    this.cleanUps.push(() => this.database.end());
    const redis = this.options.queue === 'redis' ? await startRedis() : undefined;
    this.cleanUps.push(() => redis?.stop());
    this.receiver = this.own(await startReceiver(this.ledger));
    const env = {
      DATABASE_URL: databaseUrl,
      REDIS_URL: redis?.url,
      HOOKLINE_ADMIN_KEY: this.admin.apiKey,
      HOOKLINE_SECRET_KEY: randomBytes(24).toString('hex'),
      HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32',
      HOOKLINE_STOP_GRACE_MS: '500',
    };
    for (const service of this.options.split ? ['api', 'hook-worker', 'agent-worker'] : [undefined]) {
      this.processes.push(await startProduct(service, env));
    }
  }

  /** Hookline stops first, so that it never calls a port that is no longer ours. */
  async stop(): Promise<void> {
    await Promise.all(this.processes.map((each) => each.stop()));
    for (const cleanUp of this.cleanUps.toReversed()) await cleanUp();
  }

  /** Closes the endpoint when the case ends. */
  own<Owned extends Pick<Endpoint, 'close'>>(endpoint: Owned): Owned {
    this.cleanUps.push(() => endpoint.close());
    return endpoint;
  }

  count(atFullScale: number): number {
    return Math.ceil(atFullScale * this.options.scale);
  }

  seconds(atFullScale: number): number {
    return Math.max(1, atFullScale * Math.min(1, this.options.scale));
  }

  async sql<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.database.query<Row>(text, values)).rows;
  }

  /** `rows` is a table and perhaps a WHERE clause. */
  async countRows(rows: string, values?: unknown[]): Promise<number> {
    return (await this.sql<{ count: number }>(`SELECT count(*)::int FROM ${rows}`, values))[0]!.count;
  }

  /** A request that must succeed. */
  async call({ apiKey }: { apiKey: string }, method: string, path: string, body?: object): Promise<any> {
    const response = await fetch(this.processes[0]!.url + path, {
      method,
      headers: { authorization: `Bearer ${apiKey}`, ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  /** A tenant with no ingest limit to speak of, and hooks to the receiver, each with these settings. */
  async addTenant(hooks: number, settings: Record<string, unknown> = {}): Promise<Account> {
    if (hooks > MAX_HOOKS) throw new Error(`The ledger follows at most ${MAX_HOOKS} hooks of a tenant`);
    const { id, apiKey } = await this.call(this.admin, 'POST', '/v1/tenants', { name: 'bench', eventsPerSecond: 1e6 });
    const account: Account = { id, apiKey, hooks: [] };
    for (let place = 0; place < hooks; place++) {
      const hookId = await this.addHook(account, `${this.receiver.url}/${id}/${place}`, settings);
      account.hooks.push({ id: hookId, ordered: settings.ordered === true });
    }
    return account;
  }

  /** A hook that the ledger does not follow. Returns its id. */
  async addHook(account: Account, url: string, settings: object = {}): Promise<string> {
    const hook = { name: `hook-${++this.hookCount}`, kind: 'http', events: [EVENT_TYPE], config: { url }, ...settings };
    return (await this.call(account, 'POST', '/v1/hooks', hook)).id;
  }

  async send(load: Load): Promise<Sent> {
    const sent = await send(this.processes[0]!.url, this.ledger, load);
    this.totals.accepted += sent.accepted.length;
    this.totals.refused += sent.refused;
    return sent;
  }

  /** Waits until all has arrived and these tenants' hooks are owed nothing, so no repeat can follow; then audits. */
  async drain(accounts: Account[]): Promise<void> {
    if (await reachesZero(() => this.ledger.outstanding)) {
      const hookIds = accounts.flatMap(({ hooks }) => hooks.map(({ id }) => id));
      const owed = () =>
        this.countRows(`pending_deliveries WHERE hook_id = ANY ($1) AND status = 'pending'`, [hookIds]);
      if (!(await reachesZero(owed))) this.ledger.fault('deliveries that arrived are still pending');
    }
    this.ledger.check();
  }
}
