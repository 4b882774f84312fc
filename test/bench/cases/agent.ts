import { once } from 'node:events';
import { createServer } from 'node:http';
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
  const tool = rig.own(await startTool());
  const account = await addAgents(rig, model, ['note']);
  await rig.call(account, 'POST', '/v1/tools', { name: 'note', description: 'Keeps a note.', url: tool.url });

  async function gaps(protocol: Protocol, runs: number) {
    const all: number[] = [];
    for (let made = 0; made < runs; made++) {
      askedAt = [];
      model.requests.length = 0;
      await finish(rig, account, protocol);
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

async function finish(rig: Rig, account: Account, name: string) {
  const { id } = await rig.call(account, 'POST', '/v1/runs', { agent: name, input: 'Take notes.' });
  const { status, error, toolCalls } = await rig.call(account, 'GET', `/v1/runs/${id}?wait=50`);
  if (status !== 'succeeded') throw new Error(`A run is ${status}: ${error}`);
  if (toolCalls.filter(({ isError }: any) => !isError).length !== ITERATIONS - 1) throw new Error('A tool call failed');
}

async function startTool() {
  const server = createServer((request, response) => request.resume().on('end', () => response.end('noted')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
