import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { networkInterfaces } from 'node:os';
import { promisify } from 'node:util';
import { query } from '../../../support/postgres.js';
import type { NewCustomer } from '../../customers.js';
import { startProgram } from '../../product.js';
import type { Stage } from '../../stage.js';
import { type Broker, type Contestant, type Gateway, shellCommand } from '../contestant.js';
import type { Trial } from '../trial.js';

/** A peer's command, to be run with some more arguments. */
export interface PeerCommand {
  /** Waits for it to end, and gives what it printed. */
  run(args: string[], env: NodeJS.ProcessEnv): Promise<string>;
  /** Leaves it running, once `healthUrl` answers. */
  serve(args: string[], env: NodeJS.ProcessEnv, healthUrl: string): Promise<void>;
}

interface Peer {
  name: string;
  brokers: Broker[];
  /** It has no setting for the address that it listens on. */
  listensEverywhere?: true;
  start(command: PeerCommand, trial: Trial): Promise<Gateway>;
  /** To one that is running already. */
  connect(url: string): Gateway;
}

export const randomName = () => randomBytes(16).toString('hex');

/** Through its API, a few at a time. */
export async function addEach(customers: NewCustomer[], add: (customer: NewCustomer) => Promise<void>): Promise<void> {
  const left = customers.values();
  const work = async () => {
    for (const customer of left) await add(customer);
  };
  await Promise.all(Array.from({ length: 16 }, work));
}

export function requiredVariable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} to reach a peer by its address`);
  return value;
}

/** Gives what makes a contestant of the peer's command or address. */
export function definePeer(peer: Peer): (commandOrAddress: string) => Contestant {
  return (given) => {
    if (given.startsWith('http://')) {
      const gateway = peer.connect(given.replace(/\/$/, ''));
      return { hasBlockingHooks: false, brokers: [], start: async () => gateway };
    }
    if (peer.listensEverywhere) requireOnlyLoopback(peer.name);
    const start = (trial: Trial) => peer.start(commandOf(peer.name, given, trial), trial);
    // Autovacuum does not come within a trial, and plans that were made for empty tables would read them whole.
    const settle = (trial: Trial) => query(trial.databaseUrl, 'ANALYZE');
    return { hasBlockingHooks: false, brokers: peer.brokers, settle, start };
  };
}

/** For a peer that has no setting for the address that it listens on. */
export function requireOnlyLoopback(name: string): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some((address) => !address!.internal)) {
    throw new Error(`${name} listens on every address; use a network namespace, as docs/benchmarks.md shows`);
  }
}

export function commandOf(name: string, line: string, trial: Stage): PeerCommand {
  const [file, ...first] = shellCommand(line);
  return {
    async run(args, env) {
      const options = { cwd: trial.folder(), env: { PATH: process.env.PATH, ...env } };
      return (await promisify(execFile)(file!, [...first, ...args], options)).stdout;
    },
    async serve(args, env, healthUrl) {
      const readyAt = async () => ((await fetch(healthUrl).catch(() => {}))?.ok ? healthUrl : undefined);
      // Its data is thrown away, so there is no reason to wait for a graceful stop.
      const program = { name, command: [file!, ...first, ...args], env, readyAt, stopSignal: 'SIGKILL' as const };
      trial.processes.push(await startProgram(program));
    },
  };
}
