import { setTimeout as sleep } from 'node:timers/promises';
import { cutConnections, flushRedis, freeze, freezePostgres } from '../support/outages.js';
import { type Cluster, type Member, MEMBERS } from './cluster.js';
import { HOOK_TIMEOUT_MS } from './load.js';
import type { Random } from './random.js';
import type { Behaviour, Receivers } from './receivers.js';

export interface Scene {
  cluster: Cluster;
  receivers: Receivers;
  random: Random;
  leaseMs: number;
  /** Runs something that may cost the outcomes of attempts in flight, and so excuses their repeats. */
  upset<Result>(work: () => Result | Promise<Result>): Promise<Result>;
}

export interface Fault {
  name: string;
  needsRedis?: boolean;
  /** Resolves when the fault is over. From then on Hookline is on its own. */
  strike(scene: Scene): Promise<unknown>;
  /** What a supervisor would do meanwhile. */
  replace?(scene: Scene): Promise<void>;
}

const BUSY_WAIT_MS = 3000;

/** Strikes while the member has attempts in flight, if it gets any soon. */
async function whileBusy<Result>(scene: Scene, member: Member, strike: () => Result | Promise<Result>) {
  const { cluster, receivers } = scene;
  receivers.behaviour = 'slow';
  const deadline = Date.now() + BUSY_WAIT_MS;
  while ((await cluster.metric(member, 'hookline_attempts_in_flight')) === 0 && Date.now() < deadline) await sleep(40);
  receivers.behaviour = 'healthy';
  return scene.upset(strike);
}

const anyWorker = ({ random }: Scene) => random.pick(['worker 1', 'worker 2'] as const);
const aWhile = ({ random }: Scene) => sleep(random.between(500, 1500));

function kill(member: Member): Fault {
  return {
    name: `kill -9 of ${member}`,
    strike: (scene) => whileBusy(scene, member, () => scene.cluster.kill(member)),
    replace: ({ cluster }) => cluster.start(member),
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

export const FAULTS: Fault[] = [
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
        await scene.cluster.postgres.stop();
        await aWhile(scene);
        await scene.cluster.postgres.restart();
      }),
  },
  {
    name: "PostgreSQL's connections cut",
    strike: (scene) =>
      whileBusy(scene, anyWorker(scene), async () => {
        // Several times, to meet statements in flight and connections being made.
        for (let cuts = 0; cuts < 5; cuts++) {
          await cutConnections(scene.cluster.postgres);
          await sleep(scene.random.between(0, 100));
        }
      }),
  },
  {
    name: 'PostgreSQL frozen',
    strike: (scene) =>
      whileBusy(scene, anyWorker(scene), async () => {
        const thaw = await freezePostgres(scene.cluster.postgres);
        await sleep(scene.random.between(2000, 5000));
        thaw();
      }),
  },
  misbehave('hang', HOOK_TIMEOUT_MS / 2),
  misbehave('reset', 500),
  misbehave('flap', 1000),
];
