import { setTimeout as sleep } from 'node:timers/promises';
import type { Case } from '../../figures.js';
import type { Account } from '../../ledger.js';
import { percentile } from '../../measures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import type { Rig } from '../../rig.js';
import { finishRun, listen } from '../agent.js';

const RUNS = 300;
const MESSAGES = 20;
const WORDS = 'Tea and cake are sold here, at 12:30 and "later". ';
const PAGE = `<html><body>${`<p>${WORDS}<a href="/more">more</a></p>`.repeat(20_000)}</body></html>`;
const REPORT = JSON.stringify(Array.from({ length: 14_000 }, (_, id) => ({ id, text: WORDS })));

/**
 * One tenant starts as many runs as a worker lets it, each with a history that fills the model's context. Each run then
 * reads a page of 1.6 MB and a tool's result of 1 MB. The quiet tenant has runs too.
 */
export const heavyRuns: Case = async (rig) => {
  const site = await listen(rig, (request, response) => {
    const [type, body] = request.method === 'GET' ? ['text/html', PAGE] : ['application/json', REPORT];
    request.resume().on('end', () => response.setHeader('content-type', type).end(body));
  });
  const noisy = await addAgent(rig, await listenAsToolCaller(rig, site), ['web_fetch', 'report']);
  await rig.call(noisy, 'POST', '/v1/tools', { name: 'report', description: 'Gives a report.', url: site });
  const quiet = await addAgent(rig, await listenAsToolCaller(rig), []);
  // The first runs load libraries.
  for (const account of [quiet, noisy]) await finishRun(rig, account, 'agent');

  const sessions = Array.from({ length: rig.count(RUNS) }, (_, number) => `session:${number}`);
  for (const sessionKey of sessions) {
    const event = { type: 'message.generate', sessionKey, data: { role: 'user', content: WORDS.repeat(400) } };
    await rig.call(noisy, 'POST', '/v1/events/batch', { events: Array.from({ length: MESSAGES }, () => event) });
  }

  const times: number[] = [];
  const figures = await besideQuietTenant(rig, async (enough) => {
    const started = Promise.all(
      sessions.map((sessionKey, at) =>
        sleep(5 * at).then(() => rig.call(noisy, 'POST', '/v1/runs', { agent: 'agent', sessionKey, input: 'Look.' })),
      ),
    );
    while (!enough.aborted) {
      const began = performance.now();
      await finishRun(rig, quiet, 'agent');
      times.push(performance.now() - began);
      await sleep(50);
    }
    await started;
  });
  const count = (status: string) => rig.countRows('runs WHERE tenant_id = $1 AND status = $2', [noisy.id, status]);
  if ((await count('failed')) > 0) rig.ledger.fault('a heavy run failed');
  return [
    ...figures,
    { name: "p99 of the quiet tenant's runs, from start to end", unit: 'ms', value: percentile(times, 0.99) },
    { name: 'heavy runs that ended meanwhile', unit: '', value: await count('succeeded') },
  ];
};

async function addAgent(rig: Rig, baseUrl: string, tools: string[]): Promise<Account> {
  const account = await rig.addTenant(0);
  await rig.call(account, 'POST', '/v1/connections', { name: 'model', kind: 'openai', baseUrl });
  await rig.call(account, 'POST', '/v1/agents', { name: 'agent', connection: 'model', model: 'any', tools });
  return account;
}

/** A model that calls both tools once, if there is a site. It parses nothing, since this process takes the times. */
function listenAsToolCaller(rig: Rig, site?: string): Promise<string> {
  const calls = Object.entries({ web_fetch: { url: site }, report: {} }).map(([name, input]) => ({
    id: name,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return listen(rig, (request, response) => {
    let isDone = site === undefined;
    request.on('data', (chunk: Buffer) => (isDone ||= chunk.includes('"tool_call_id"')));
    request.on('end', () => {
      const message = { role: 'assistant', ...(isDone ? { content: 'Done.' } : { tool_calls: calls }) };
      const choices = [{ message, finish_reason: isDone ? 'stop' : 'tool_calls' }];
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices }));
    });
  });
}
