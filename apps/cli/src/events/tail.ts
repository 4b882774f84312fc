import { type Json, oneLine } from '#contracts';
import type { Schemas } from '#sdk';
import type { ApiOptions } from '../api/api-command.js';
import { Api } from '../api/api.js';
import { clockTime, drained, type JsonOption, note, print, printJson } from '../api/output.js';
import { aborted, stopSignal } from '../stop-signal.js';
import { Feed, untilStopped } from './feed.js';

export interface TailOptions extends ApiOptions, JsonOption {
  type?: string;
  session?: string;
  verdict?: string;
  fromStart?: boolean;
  count?: number;
}

export async function tail(options: TailOptions): Promise<void> {
  const api = new Api(options);
  const over = new AbortController();
  void aborted(stopSignal().requested).then(() => over.abort());
  process.stdout.once('error', () => over.abort());
  const feed = new Feed(
    api,
    { type: options.type, sessionKey: options.session, verdict: options.verdict },
    over.signal,
  );
  await untilStopped(over.signal, async () => {
    let cursor = await feed.start(options.fromStart);
    note(`Following events at ${api.url}. Ctrl-C stops.`);
    for (let left = options.count ?? Infinity; left > 0;) {
      const { events, nextCursor } = await feed.after(cursor);
      for (const event of events.slice(0, left)) {
        if (options.json) printJson(event);
        else print(lineOf(event));
      }
      left -= events.length;
      cursor = nextCursor;
      await drained();
    }
  });
}

function lineOf(event: Json): string {
  const { id, receivedAt, type, verdict, reason, sessionKey } = event.value as Schemas['Event'];
  const cells = [
    clockTime(new Date(receivedAt)),
    id,
    verdict.padEnd(5),
    type.padEnd(17),
    oneLine(sessionKey ?? '-', 40),
  ];
  if (reason) cells.push(`(${oneLine(reason, 80)})`);
  return [...cells, oneLine(event.get('data')!.minified(), 100)].join('  ');
}
