import { randomBytes } from 'node:crypto';
import { query, type TestPostgres } from '../../support/postgres.js';
import { cpuSeconds, peakMemory, sumOverTree } from '../cpu.js';
import type { Figure } from '../figures.js';
import type { Account } from '../ledger.js';
import { type Load, send, type Sent } from '../sender.js';
import { Stage } from '../stage.js';
import { reachesZero } from '../waiting.js';
import type { Broker, Contestant, Gateway, Mode } from './contestant.js';
import { startRabbitMq } from './rabbitmq.js';
import type { Verify } from './signatures.js';

const CONNECTIONS = 64;
/** Each is 1 KB of base64, which does not compress. */
const CONTENTS = Array.from({ length: 100 }, () => randomBytes(768).toString('base64'));

const content = (number: number) => CONTENTS[number % CONTENTS.length]!;
const total = (pids: number[], measure: (pid: number) => number) =>
  pids.reduce((sum, pid) => sum + sumOverTree(pid, measure), 0);

/** One contestant in one round, started anew on servers that hold nothing. */
export class Trial extends Stage {
  readonly brokers: Partial<Record<Broker, { url: string; pid: number }>> = {};
  /** By the request line of each hook's deliveries. */
  private readonly verifiers = new Map<string, Verify>();
  gateway!: Gateway;

  constructor(
    readonly contestant: Contestant,
    private readonly postgres: TestPostgres,
  ) {
    super();
  }

  async start(): Promise<Figure[]> {
    await this.open(this.postgres.url, (head, body) => {
      const line = head.slice(0, head.indexOf(' HTTP/'));
      if (!this.verifiers.get(line)?.(head, body)) this.ledger.fault(`${line} was not signed with its hook's secret`);
    });
    // Otherwise a contestant might pay for writing out the pages of the one before.
    await query(this.postgres.url, 'CHECKPOINT');
    for (const name of this.contestant.brokers) this.brokers[name] = await this.startBroker(name);
    const startedAt = performance.now();
    this.gateway = await this.contestant.start(this);
    if (this.processes.length === 0) return [];
    const value = (performance.now() - startedAt) / 1000;
    return [{ name: 'start: on an empty database', unit: 's', value }, this.memory('start')[0]!];
  }

  async addAccount(hooks: number, mode: Mode): Promise<Account> {
    const tenant = await this.gateway.addTenant();
    const account: Account = { id: tenant.id, apiKey: tenant.apiKey, hooks: [] };
    for (let place = 0; place < hooks; place++) {
      const path = `/${account.id}/${place}`;
      const url = this.receiver.url + path;
      this.expectSignature(url, await tenant.addHook(url, mode));
      account.hooks.push({ id: path, ordered: false });
    }
    return account;
  }

  expectSignature(url: string, verify: Verify): void {
    this.verifiers.set(`POST ${new URL(url).pathname}`, verify);
  }

  /** Sends a load, and waits until all of it has arrived. */
  async deliver(load: Omit<Load, 'signal' | 'sessions' | 'content'>): Promise<Sent> {
    const { url, envelope } = this.gateway;
    const shape = { connections: CONNECTIONS, sessions: CONNECTIONS, content, envelope };
    const sent = await send(url, this.ledger, { ...shape, ...load });
    if (sent.refused > 0) this.ledger.fault(`${sent.refused} events were refused`);
    await reachesZero(() => this.ledger.outstanding);
    this.ledger.check();
    return sent;
  }

  /** The seconds that each part has used so far. */
  cpu(): Map<string, number> {
    const parts = this.parts();
    if (parts.length > 0) parts.splice(1, 0, ['PostgreSQL', [this.postgres.pid]]);
    return new Map(parts.map(([name, pids]) => [name, total(pids, cpuSeconds)]));
  }

  /** PostgreSQL is left out: its processes share most of their memory, and it serves all trials. */
  memory(when: string): Figure[] {
    return this.parts().map(([name, pids]) => ({
      name: `${when}: peak memory of ${name}`,
      unit: 'MB',
      value: total(pids, peakMemory),
    }));
  }

  private async startBroker(name: Broker) {
    if (name === 'Redis') return this.addDurableRedis();
    const rabbitMq = await startRabbitMq(this.folder());
    this.cleanUps.push(() => rabbitMq.stop());
    return rabbitMq;
  }

  /** None of a gateway that was given by its address. */
  private parts(): [name: string, pids: number[]][] {
    if (this.processes.length === 0) return [];
    const brokers = Object.entries(this.brokers).map(([name, { pid }]): [string, number[]] => [name, [pid]]);
    return [['the gateway', this.processes.map(({ pid }) => pid)], ...brokers];
  }
}
