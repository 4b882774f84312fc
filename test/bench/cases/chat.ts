import { listenAsModel } from '../../support/model-stand-in/server.js';
import { cpuSoFar } from '../cpu.js';
import type { Case, Figure } from '../figures.js';
import { median } from '../measures.js';
import { postInTurn } from '../posters.js';
import { EVENT_TYPE } from '../sender.js';
import { addAgents } from './agent.js';

const CALLERS = 64;
const SESSIONS = 1000;
const CONTENT = 'The quick brown fox jumps over the lazy dog.';

/** `times` is the most for one caller, to a plain event's. `perSecond` is four times what 0.1.0 made on two cores. */
const WAYS = [
  { name: 'with no agent', agent: undefined, times: 5, perSecond: 896 },
  { name: 'with an agent', agent: 'openai', times: 15, perSecond: 112 },
];

/** POST /v1/messages, with no hooks: alone, and with an agent whose model answers at once. */
export const chat: Case = async (rig) => {
  const model = rig.own(await listenAsModel(() => ((model.requests.length = 0), 'Noted.')));
  const account = await addAgents(rig, model);

  const post = (path: string, fields: object, expected: string) => (callers: number, seconds: number) => {
    const body = (number: number) => JSON.stringify({ sessionKey: `chat:${number % SESSIONS}`, ...fields });
    const signal = AbortSignal.timeout(Math.round(rig.seconds(seconds) * 1000));
    return postInTurn(rig, { account, path, callers, signal, body, expected });
  };
  const events = post('/v1/events', { type: EVENT_TYPE, sessionKey: 'plain', data: { content: CONTENT } }, '"allow"');
  await events(CALLERS, 2);

  const figures: Figure[] = [];
  for (const { name, agent, times, perSecond } of WAYS) {
    const messages = post('/v1/messages', { content: CONTENT, agent }, agent ? 'Noted.' : '"completed"');
    await messages(CALLERS, 4);
    const baseline = median((await events(1, 1)).times);
    const value = median((await messages(1, 2)).times);
    const before = await cpuSoFar(rig, `a message ${name}`);
    const busy = await messages(CALLERS, 4);
    const cpu = await cpuSoFar(rig, `a message ${name}`);
    figures.push(
      {
        name: `one caller's message ${name}, to a plain event`,
        unit: 'ms',
        value,
        baseline,
        target: { atMost: times },
      },
      { name: `messages ${name}`, unit: '/s', value: busy.perSecond, target: { atLeast: perSecond } },
      ...cpu.map((figure, at) => ({ ...figure, value: (figure.value - before[at]!.value) / busy.times.length })),
    );
  }
  return figures;
};
