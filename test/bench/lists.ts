import { median } from './measures.js';
import type { Rig } from './rig.js';
import { BACKLOG_TYPE, type History } from './seed.js';

const WARM_UP_PASSES = 10;
const PASSES = 15;

/** Every list route with each of its filters, and reads by id. A word in angle brackets stands for a value from the history. */
const LISTS = [
  'events',
  'events/<middle event>',
  'events?cursor=<middle event>',
  'events?type=message.receive',
  'events?type=cron.execute',
  'events?type=agent.think',
  'events?type=never.sent',
  'events?type=message.*',
  'events?type=cron.*',
  'events?type=agent.*',
  'events?type=never.*',
  'events?type=hookline.*',
  'events?sessionKey=<session>',
  'events?verdict=allow',
  'events?verdict=block',
  'events?verdict=ask',
  'events?since=<middle time>',
  'events?until=<middle time>',
  'events?type=message.*&until=<middle time>',
  'events?type=message.*&sessionKey=<session>',
  `events?type=${BACKLOG_TYPE}&verdict=block`,
  'sessions',
  'sessions?cursor=<middle session>',
  'sessions/<session>/events',
  'deliveries',
  'deliveries/<middle delivery>',
  'deliveries?cursor=<middle delivery>',
  'deliveries?eventId=<middle event>',
  'deliveries?hookId=<live hook>',
  'deliveries?hookId=<dead hook>',
  'deliveries?status=pending',
  'deliveries?status=held',
  'deliveries?status=delivered',
  'deliveries?status=failed',
  'deliveries?status=cancelled',
  'deliveries?hookId=<live hook>&status=pending',
  'deliveries?hookId=<live hook>&status=failed',
  'deliveries?hookId=<dead hook>&status=pending',
  'deliveries?hookId=<dead hook>&status=delivered',
  'hooks',
  'keys',
  'tenants',
];

async function placeholders(rig: Rig, { account, deadHookId, startMs, stepMs }: History, events: number) {
  const middle = new Date(startMs + (events / 2) * stepMs).toISOString();
  const first = async (path: string) => (await rig.call(account, 'GET', `/v1/${path}&limit=1`)).items[0];
  const event = await first(`events?type=${BACKLOG_TYPE}&until=${middle}`);
  const session = await rig.call(account, 'GET', `/v1/sessions/${event.sessionKey}`);
  const [row] = await rig.sql<{ at: Date }>('SELECT active_at AS at FROM sessions WHERE id = $1', [session.id]);
  return new Map<string, string>([
    ['<middle time>', middle],
    ['<middle event>', event.id],
    ['<middle delivery>', (await first(`deliveries?eventId=${event.id}`)).id],
    ['<middle session>', `${row!.at.getTime()}.${session.id}`],
    ['<session>', event.sessionKey],
    ['<live hook>', account.hooks[0]!.id],
    ['<dead hook>', deadHookId!],
  ]);
}

/** The median time of each list's first page, in milliseconds, once that many events are seeded. */
export async function timeLists(rig: Rig, history: History, events: number): Promise<Map<string, number>> {
  const values = await placeholders(rig, history, events);
  const times = new Map(LISTS.map((list) => [list, [] as number[]]));
  for (let pass = 0; pass < WARM_UP_PASSES + PASSES; pass++) {
    for (const list of LISTS) {
      const path = `/v1/${list.replace(/<.*?>/g, (name) => values.get(name)!)}`;
      const startedAt = performance.now();
      await rig.call(list === 'tenants' ? rig.admin : history.account, 'GET', path);
      if (pass >= WARM_UP_PASSES) times.get(list)!.push(performance.now() - startedAt);
    }
  }
  return new Map([...times].map(([list, taken]) => [list, median(taken)]));
}
