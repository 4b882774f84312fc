import { listenAsModel } from '../../support/model-stand-in/server.js';
import { cpuSoFar } from '../cpu.js';
import type { Case } from '../figures.js';
import { median } from '../measures.js';
import { addAgents, finishRun } from './agent.js';

const CALLERS = 32;

/** POST /v1/runs and the wait for its end, with no hooks and a model that answers at once. */
export const runs: Case = async (rig) => {
  const model = rig.own(await listenAsModel(() => ((model.requests.length = 0), 'Noted.')));
  const account = await addAgents(rig, model);

  async function timesOf(callers: number, seconds: number): Promise<number[]> {
    const until = performance.now() + rig.seconds(seconds) * 1000;
    const times: number[] = [];
    async function call() {
      for (let began = performance.now(); began < until; began = performance.now()) {
        await finishRun(rig, account, 'openai');
        times.push(performance.now() - began);
      }
    }
    await Promise.all(Array.from({ length: callers }, call));
    return times;
  }

  await timesOf(CALLERS, 6);
  const alone = median(await timesOf(1, 3));
  const [before, began] = [await cpuSoFar(rig, 'a run'), performance.now()];
  const { length: count } = await timesOf(CALLERS, 5);
  const perSecond = (count * 1000) / (performance.now() - began);
  const cpu = await cpuSoFar(rig, 'a run');
  return [
    { name: "one caller's run, from its start to its end", unit: 'ms', value: alone },
    { name: 'runs', unit: '/s', value: perSecond },
    ...cpu.map((figure, at) => ({ ...figure, value: (figure.value - before[at]!.value) / count })),
  ];
};
