import { serverEvents } from '#sdk';
import { listenAsModel } from '../../support/model-stand-in/server.js';
import type { Case } from '../figures.js';
import { addAgents, PROTOCOLS } from './agent.js';

const RUNS = 200;
const SECONDS = 20;
const DELTAS_PER_SECOND = 20;
const WORD = 'word ';
const PATIENCE_MS = 180_000;

/** Runs that all stream at once from one worker, each with a reader. */
export const agentStreams: Case = async (rig) => {
  const runs = rig.count(RUNS);
  const text = WORD.repeat(rig.seconds(SECONDS) * DELTAS_PER_SECOND);
  let allAsked!: () => void;
  const together = new Promise<void>((resolve) => (allAsked = resolve));
  const model = await listenAsModel(async () => {
    if (model.requests.length === runs) allAsked();
    await together;
    return { text, fragment: WORD.length, paceMs: 1000 / DELTAS_PER_SECOND };
  });
  const account = await addAgents(rig, rig.own(model));

  async function read(id: string) {
    const { body } = await fetch(`${rig.processes[0]!.url}/v1/runs/${id}/stream`, {
      headers: { authorization: `Bearer ${account.apiKey}` },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    let [streamed, status] = ['', ''];
    for await (const { data } of serverEvents(body!)) {
      const event = JSON.parse(data);
      if (event.type === 'text') streamed += event.text;
      if (event.type === 'done') status = event.status;
    }
    if (status !== 'succeeded' || streamed !== text) throw new Error(`${id} was not streamed whole; it is ${status}`);
  }
  const began = together.then(() => performance.now());
  await Promise.all(
    Array.from({ length: runs }, async (_, index) => {
      const run = { agent: PROTOCOLS[index % PROTOCOLS.length], input: 'Talk.' };
      await read((await rig.call(account, 'POST', '/v1/runs', run)).id);
    }),
  );
  const seconds = (performance.now() - (await began)) / 1000;
  const value = rig.processes.at(-1)!.peakMemory();
  return [
    { name: `peak memory of the worker, with ${runs} streaming runs`, unit: 'MB', value, target: { atMost: 500 } },
    {
      name: "time to read them all, against the model's pace",
      unit: 's',
      value: seconds,
      baseline: rig.seconds(SECONDS),
    },
  ];
};
