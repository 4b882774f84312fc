import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import type { Hookline, RunStreamEvent } from '#sdk';
import { STAGES } from '../support/messages.js';
import { startModelStandIn, type Turn } from '../support/model-stand-in.js';
import { startHookline } from '../support/processes.js';
import { startReceiver } from '../support/receiver.js';
import { shownText } from '../support/runs.js';
import { scratchFolder } from '../support/scratch.js';
import type { Load } from './load.js';

const answerTo = (input: string) => `This answer to ${input} comes a few letters at a time.`;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

/** What a hook got of each session, in the order of arrival. It is slow, so that every stop meets attempts. */
async function orderedHook(hookline: Hookline, type: string, pauseMs: number, describe: (event: any) => unknown) {
  const arrived: Record<string, unknown[]> = {};
  const { url } = await startReceiver(async (event) => {
    (arrived[event.sessionKey] ??= []).push(describe(event));
    await sleep(pauseMs);
    return 200;
  });
  const body = { name: `ordered ${type}`, kind: 'http', events: [type], ordered: true, config: { url } };
  await hookline.request('POST', '/v1/hooks', { body: body as never });
  return arrived;
}

/** `aide` makes one call on the device before it answers. */
export async function addAgents(hookline: Hookline) {
  const model = await startModelStandIn(({ user, tools, turn }): Turn => {
    // A device's context comes in the same message.
    const input = /(chat|runs|device)-\d+-\d+/.exec(user)![0];
    const command = `sleep 0.5; echo ${input} >> calls.txt`;
    if (tools.includes('shell_run') && turn === 0) return { toolCalls: [{ name: 'shell_run', input: { command } }] };
    return { text: answerTo(input), fragment: 4, paceMs: 40 };
  });
  await hookline.request('POST', '/v1/connections', { body: model.connection('openai', 'model') as never });
  for (const [name, tools] of Object.entries({ bot: [], aide: ['shell_run'] }))
    await hookline.request('POST', '/v1/agents', { body: { name, tools, connection: 'model', model: model.model } });
}

// Each function below adds callers, and returns the check to make once they have finished.

export async function postEvents(hookline: Hookline, load: Load) {
  const arrived = await orderedHook(hookline, 'load.counted', 40, ({ data }) => data.number);
  const judge = await startReceiver(() => sleep(30, 200));
  const blocking = { name: 'judge', kind: 'http', mode: 'blocking', events: ['load.*'], config: { url: judge.url } };
  await hookline.request('POST', '/v1/hooks', { body: { ...blocking, timeoutMs: 20_000 } as never });
  const sent: Record<string, number[]> = {};
  for (const sessionKey of upTo(8).map((index) => `events-${index}`))
    load.add(sessionKey, 100, async (number) => {
      (sent[sessionKey] ??= []).push(number);
      const { verdict } = await hookline.send({ type: 'load.counted', sessionKey, data: { number } });
      expect(verdict).toBe('allow');
    });
  return () => expect.poll(() => arrived).toEqual(sent);
}

export async function chat(hookline: Hookline, load: Load) {
  const arrived = await orderedHook(hookline, 'message.*', 10, ({ type, metadata }) => `${metadata.number} ${type}`);
  const owed: Record<string, string[]> = {};
  for (const sessionKey of upTo(3).map((index) => `chat-${index}`))
    load.add(sessionKey, 100, async (number) => {
      (owed[sessionKey] ??= []).push(...STAGES.map((type) => `${number} ${type}`));
      const content = `${sessionKey}-${number}`;
      const { status, reply } = await hookline.sendMessage({ sessionKey, content, metadata: { number }, agent: 'bot' });
      expect(`${status}: ${reply?.text}`).toBe(`completed: ${answerTo(content)}`);
    });
  return () => expect.poll(() => Object.fromEntries(Object.keys(owed).map((key) => [key, arrived[key]]))).toEqual(owed);
}

async function followRun(hookline: Hookline, run: { agent: string; input: string; deviceId?: string }) {
  const { id } = await hookline.startRun(run);
  const events: RunStreamEvent[] = [];
  for await (const event of hookline.streamRun(id)) events.push(event);
  expect(events.map(({ number }) => number - 1)).toEqual(upTo(events.length));
  expect(events.at(-1), JSON.stringify(events.at(-1))).toMatchObject({
    type: 'done',
    status: 'succeeded',
    response: answerTo(run.input),
  });
  expect(shownText(events)).toBe(answerTo(run.input));
  return events;
}

export function streamRuns(hookline: Hookline, load: Load) {
  for (const name of upTo(3).map((index) => `runs-${index}`))
    load.add(
      name,
      100,
      async (number) => void (await followRun(hookline, { agent: 'bot', input: `${name}-${number}` })),
    );
}

/** A real desktop agent. Each run appends its own name to a file there. */
export async function useDevice(hookline: Hookline, load: Load, url: string) {
  const folder = realpathSync(scratchFolder('device'));
  const { code } = await hookline.request('POST', '/v1/devices/pairings', { body: {} });
  const pairing = ['--url', url, '--pair', code, '--state-dir', scratchFolder('state')];
  const agent = startHookline({ args: ['desktop', ...pairing, '--allow-dir', folder, '--allow-shell'], env: {} });
  onTestFinished(async () => void (await agent.stop()));
  const deviceId = (await agent.printed(/as device (\S+)\n/))[1]!;
  const asked: string[] = [];
  for (const name of upTo(3).map((index) => `device-${index}`))
    load.add(name, 0, async (number) => {
      const input = `${name}-${number}`;
      asked.push(input);
      const events = await followRun(hookline, { agent: 'aide', input, deviceId });
      const results = events.flatMap((event) => (event.type === 'tool_end' ? [event.error ?? 'done'] : []));
      expect(results, JSON.stringify(results)).toEqual(['done']);
    });
  return async () => {
    const calls = readFileSync(join(folder, 'calls.txt'), 'utf8').trim().split('\n');
    expect(calls.toSorted()).toEqual(asked.toSorted());
    const { items } = await hookline.request('GET', '/v1/devices');
    expect(items).toMatchObject([{ id: deviceId, online: true }]);
    expect(agent.output()).toMatch(/No link to/);
  };
}
