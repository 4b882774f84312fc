import { setTimeout as sleep } from 'node:timers/promises';
import type { Case, Figure } from '../../figures.js';
import type { Account } from '../../ledger.js';
import { percentile } from '../../measures.js';
import { postInTurn } from '../../posters.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import type { Rig } from '../../rig.js';

const SECONDS_EACH = 4;
const QUIET_PAUSE_MS = 25;
const LARGE = 'The quick brown fox jumps over the lazy dog. '.repeat(22_000);
const LONG_REPLY = '- A line of **Markdown**, with `code` and [a link](https://example.com).\n'.repeat(200);

/** The callers do not wait for their messages to end, so only the limits hold them back. */
const FLOODS = [
  { name: 'in many sessions', callers: 128, sessions: 100_000, content: 'hello' },
  { name: 'in one session', callers: 128, sessions: 1, content: 'hello' },
  { name: 'of 1 MB', callers: 32, sessions: 1000, content: LARGE },
  { name: 'whose replies are drawn as cards', callers: 32, sessions: 1000, content: 'hello', hasCards: true },
];

/** Floods of chat messages, one after another, beside a quiet tenant that posts events and one that chats. */
export const chatFlood: Case = async (rig) => {
  const chatting = await rig.addTenant(0);
  const figures: Figure[] = [];
  const forEvents = await besideQuietTenant(rig, async () => {
    await chatQuietly(rig, chatting, AbortSignal.timeout(1000));
    for (const { name, callers, sessions, content, hasCards } of FLOODS) {
      const account = await rig.addTenant(0);
      if (hasCards) await addCards(rig, account);
      const text = JSON.stringify(content);
      const body = (number: number) => `{"sessionKey":"chat:${number % sessions}","content":${text}}`;
      const signal = AbortSignal.timeout(Math.round(rig.seconds(SECONDS_EACH) * 1000));
      const [times, flood] = await Promise.all([
        chatQuietly(rig, chatting, signal),
        postInTurn(rig, { account, path: '/v1/messages?wait=0', callers, signal, body, expected: '"msg_' }),
      ]);
      const value = percentile(times, 0.99);
      figures.push(
        { name: `messages ${name}, accepted`, unit: '/s', value: flood.perSecond },
        { name: "a quiet tenant's p99 for a message beside them", unit: 'ms', value, target: { atMost: 100 } },
        { name: 'peak memory so far', unit: 'MB', value: Math.max(...rig.processes.map((each) => each.peakMemory())) },
      );
    }
  });
  return [...forEvents, ...figures];
};

async function addCards(rig: Rig, account: Account): Promise<void> {
  const reply = { name: 'reply', kind: 'rule', events: ['message.receive'], config: { reply: { text: LONG_REPLY } } };
  const card = { name: 'card', kind: 'card', events: ['message.send'], config: { width: 1200, maxHeight: 8000 } };
  for (const hook of [reply, card]) await rig.call(account, 'POST', '/v1/hooks', hook);
}

/** Gives the time of each message. A refusal fails the case. */
async function chatQuietly(rig: Rig, account: Account, signal: AbortSignal): Promise<number[]> {
  const times: number[] = [];
  for (; !signal.aborted; await sleep(QUIET_PAUSE_MS)) {
    const sentAt = performance.now();
    await rig.call(account, 'POST', '/v1/messages', { sessionKey: 'quiet', content: 'hello' });
    times.push(performance.now() - sentAt);
  }
  return times;
}
