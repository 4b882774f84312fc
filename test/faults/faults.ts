import { setTimeout as sleep } from 'node:timers/promises';
import { crashOnFullDisk, cutConnections, flushRedis, freeze, freezePostgres } from '../support/outages.js';
import { query } from '../support/postgres.js';
import { canFillDisk, fillDisk } from '../support/small-disk.js';
import { canMakeStandby } from '../support/standby.js';
import { type Cluster, type ClusterOptions, type Member, MEMBERS } from './cluster.js';
import { HOOK_TIMEOUT_MS, type Load } from './load.js';
import type { Random } from './random.js';
import type { Behaviour, Receivers } from './receivers.js';

export interface Scene {
  cluster: Cluster;
  load: Load;
  receivers: Receivers;
  random: Random;
  leaseMs: number;
  /** Runs something that may cost the outcomes of attempts in flight, and so excuses their repeats. */
  upset<Result>(work: () => Result | Promise<Result>): Promise<Result>;
  /** Fails the run unless an api's /readyz comes to say this. */
  reported(cause: string): Promise<void>;
}

export interface Fault {
  name: string;
  needsRedis?: boolean;
  /** Whether this machine and user can cause it. */
  isPossible?(): boolean;
  /** Resolves when the fault is over. From then on Hookline is on its own. */
  strike(scene: Scene): Promise<unknown>;
}

const BUSY_WAIT_MS = 3000;

/** Strikes once all members run, and while this one has attempts in flight, if it gets any soon. */
async function whileBusy<Result>(scene: Scene, member: Member, strike: () => Result | Promise<Result>) {
  const { cluster, load, receivers } = scene;
  await cluster.allStarted();
  receivers.behaviour = 'slow';
  const deadline = Date.now() + BUSY_WAIT_MS;
  do {
    load.hurry();
    await sleep(40);
  } while ((await cluster.metric(member, 'hookline_attempts_in_flight')) === 0 && Date.now() < deadline);
  receivers.behaviour = 'healthy';
  return scene.upset(strike);
}

const anyWorker = ({ random }: Scene) => random.pick(['worker 1', 'worker 2'] as const);
const aWhile = ({ random }: Scene) => sleep(random.between(500, 1500));

function kill(member: Member): Fault {
  return {
    name: `kill -9 of ${member}`,
    async strike(scene) {
      await whileBusy(scene, member, () => scene.cluster.kill(member));
      scene.cluster.replace(member);
    },
  };
}

function misbehave(behaviour: Behaviour, atLeastMs: number): Fault {
  return {
    name: `receivers ${behaviour}`,
    async strike({ receivers, random }) {
      receivers.behaviour = behaviour;
      await sleep(atLeastMs + random.between(0, 1000));
      receivers.behaviour = 'healthy';
    },
  };
}

const FAULTS: Fault[] = [
  ...MEMBERS.map(kill),
  {
    name: 'a worker frozen past its lease',
    async strike(scene) {
      const member = anyWorker(scene);
      const thaw = await whileBusy(scene, member, () => freeze(scene.cluster.member(member).pid));
      await sleep(scene.leaseMs + scene.random.between(200, 1500));
      thaw();
    },
  },
  {
    name: 'Redis killed',
    needsRedis: true,
    async strike(scene) {
      await scene.cluster.redis!.kill();
      await aWhile(scene);
      await scene.cluster.redis!.restart();
    },
  },
  { name: 'Redis flushed', needsRedis: true, strike: ({ cluster }) => flushRedis(cluster.redis!) },
  {
    name: 'Redis frozen',
    needsRedis: true,
    async strike(scene) {
      const thaw = freeze(scene.cluster.redis!.pid);
      await aWhile(scene);
      thaw();
    },
  },
  {
    name: 'PostgreSQL restarted',
    strike: (scene) =>
      whileBusy(scene, anyWorker(scene), async () => {
        await scene.cluster.postgres.server.stop();
        await aWhile(scene);
        await scene.cluster.postgres.server.restart();
      }),
  },
  {
    name: "PostgreSQL's connections cut",
    strike: (scene) =>
      whileBusy(scene, anyWorker(scene), async () => {
        // Several times, to meet statements in flight and connections being made.
        for (let cuts = 0; cuts < 5; cuts++) {
          await cutConnections(scene.cluster.postgres.server);
          await sleep(scene.random.between(0, 100));
        }
      }),
  },
  {
    name: 'PostgreSQL frozen',
    strike: (scene) =>
      whileBusy(scene, anyWorker(scene), async () => {
        const thaw = await freezePostgres(scene.cluster.postgres.server);
        await sleep(scene.random.between(2000, 5000));
        thaw();
      }),
  },
  {
    name: 'a failover',
    isPossible: canMakeStandby,
    async strike(scene) {
      const { postgres } = scene.cluster;
      await postgres.addSynchronousStandby();
      await whileBusy(scene, anyWorker(scene), async () => {
        await postgres.losePrimary();
        await Promise.all([scene.reported('read-only'), aWhile(scene)]);
        await query(postgres.url, 'SELECT pg_promote()');
      });
    },
  },
  {
    name: "PostgreSQL's disk full",
    isPossible: canFillDisk,
    strike: (scene) =>
      whileBusy(scene, anyWorker(scene), async () => {
        const { postgres } = scene.cluster;
        const makeRoom = await fillDisk(postgres.server.dataDir);
        // Either the tables run out of room first, or the write-ahead log does.
        const crashes = scene.random.chance(0.5);
        await Promise.all([crashes ? crashOnFullDisk(postgres.url) : scene.reported('the database'), aWhile(scene)]);
        await makeRoom();
        await postgres.revive();
      }),
  },
  // Hookline must recover with it still open, and it stays open through the next faults.
  { name: 'a snapshot left open', strike: ({ cluster }) => cluster.postgres.openSnapshot() },
  misbehave('hang', HOOK_TIMEOUT_MS / 2),
  misbehave('reset', 500),
  misbehave('flap', 1000),
];

export function faultsFor(queues: ClusterOptions['queues']): Fault[] {
  return FAULTS.filter((fault) => (queues === 'redis' || !fault.needsRedis) && (fault.isPossible?.() ?? true));
}
