import { Agent, type IncomingMessage, request } from 'node:http';
import type { Account } from './ledger.js';
import type { Rig } from './rig.js';

/** Calls routes as one tenant, more cheaply than `fetch`, since the callers share the machine with Hookline. */
export function callerOf(rig: Rig, { apiKey }: Account) {
  const agent = new Agent({ keepAlive: true, maxFreeSockets: Infinity });
  rig.own({ close: async () => agent.destroy() });
  const headers = { authorization: `Bearer ${apiKey}` };
  /** Resolves with the answer unread. */
  function open(method: string, path: string, body?: object): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const sent = request(rig.processes[0]!.url + path, { method, headers, agent }, resolve);
      sent.on('error', reject).end(body && JSON.stringify(body));
    });
  }
  /** A request that must succeed. Gives the last piece of the answer, which is all of a small one. */
  async function call(method: string, path: string, body?: object): Promise<string> {
    const response = await open(method, path, body);
    let last = Buffer.alloc(0);
    for await (const chunk of response) last = chunk;
    if (response.statusCode! >= 300)
      throw new Error(`${method} ${path} answered ${response.statusCode}: ${String(last)}`);
    return last.toString();
  }
  /** Has that many callers repeat `step` until the signal aborts, and then hangs up. Gives how many steps ended. */
  async function repeat(callers: number, enough: AbortSignal, step: (caller: number) => Promise<unknown>) {
    let steps = 0;
    enough.addEventListener('abort', () => agent.destroy(), { once: true });
    const loops = Array.from({ length: callers }, async (_, caller) => {
      try {
        for (; !enough.aborted; steps++) await step(caller);
      } catch (error) {
        if (!enough.aborted) throw error;
      }
    });
    await Promise.all(loops);
    return steps;
  }
  return { open, call, repeat };
}
