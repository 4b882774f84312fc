import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { listenAsModel } from '../../support/model-stand-in/server.js';
import type { Protocol, Script } from '../../support/model-stand-in/script.js';
import type { Case, Figure } from '../figures.js';
import type { Account } from '../ledger.js';
import { median } from '../measures.js';
import type { Rig } from '../rig.js';

export const PROTOCOLS = ['anthropic', 'openai'] as const;
const ITERATIONS = 20;

/** A tenant with an agent named after each protocol, on the model at this address. */
export async function addAgents(rig: Rig, model: Awaited<ReturnType<typeof listenAsModel>>, tools: string[] = []) {
  const account = await rig.addTenant(0);
  for (const name of PROTOCOLS) {
    await rig.call(account, 'POST', '/v1/connections', model.connection(name));
    await rig.call(account, 'POST', '/v1/agents', { name, connection: name, model: model.model, tools });
  }
  return account;
}

/** From one request to the model until the next: a tool with side effects, its three events, and every stored step. */
export const agent: Case = async (rig) => {
  let askedAt: number[] = [];
  const script: Script = ({ turn }) => {
    askedAt.push(performance.now());
    const toolCalls = [{ name: 'note', input: { turn } }];
    return turn < ITERATIONS - 1 ? { text: 'One more note, then.', toolCalls } : 'All noted.';
  };
  const model = rig.own(await listenAsModel(script));
  const url = await listen(rig, (request, response) => request.resume().on('end', () => response.end('noted')));
  const account = await addAgents(rig, model, ['note']);
  await rig.call(account, 'POST', '/v1/tools', { name: 'note', description: 'Keeps a note.', url });

  async function gaps(protocol: Protocol, runs: number) {
    const all: number[] = [];
    for (let made = 0; made < runs; made++) {
      askedAt = [];
      model.requests.length = 0;
      const { toolCalls } = await finishRun(rig, account, protocol);
      if (toolCalls.filter(({ isError }: any) => !isError).length !== ITERATIONS - 1)
        throw new Error('A tool call failed');
      all.push(...askedAt.slice(1).map((at, index) => at - askedAt[index]!));
    }
    return all;
  }
  const figures: Figure[] = [];
  for (const protocol of PROTOCOLS) {
    await gaps(protocol, rig.count(15));
    const value = median(await gaps(protocol, rig.count(25)));
    figures.push({
      name: `one iteration through ${protocol}, at the median`,
      unit: 'ms',
      value,
      target: { atMost: 25 },
    });
  }
  return figures;
};

/** Starts a run, and gives it once it has succeeded. */
export async function finishRun(rig: Rig, account: Account, name: string) {
  const { id } = await rig.call(account, 'POST', '/v1/runs', { agent: name, input: 'Take notes.' });
  const run = await rig.call(account, 'GET', `/v1/runs/${id}?wait=50`);
  if (run.status !== 'succeeded') throw new Error(`A run is ${run.status}: ${run.error}`);
  return run;
}

/** Gives the server's address. */
export async function listen(rig: Rig, listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  rig.own({ close: () => void server.close().closeAllConnections() });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
