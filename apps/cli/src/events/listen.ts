import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from '#contracts';
import { backoffMs } from '#contracts/backoff';
import { compilePatterns, decodeSecret, newSecret, signatureHeaders } from '#hooks';
import type { Schemas } from '#sdk';
import type { ApiOptions } from '../api/api-command.js';
import { Api, refusedWith } from '../api/api.js';
import { Failure } from '../api/failure.js';
import { clockTime, type JsonOption, note, print, printJson } from '../api/output.js';
import { BACKOFF } from '../api/patience.js';
import { stopSignal } from '../stop-signal.js';
import { Feed, untilStopped } from './feed.js';
import { type ListenState, readState, writeState } from './listen-state.js';
import { postTo, targetUrl } from './target.js';

export interface ListenOptions extends ApiOptions, JsonOption {
  type: string;
  session?: string;
  blocked?: boolean;
  secret?: string;
  state?: string;
  fromStart?: boolean;
  attempts?: number;
}

const DECIDED = 'hookline.approval.decided';

interface Owed {
  id: string;
  type: string;
}

export async function listen(target: string, options: ListenOptions): Promise<void> {
  const url = targetUrl(target);
  const api = new Api(options);
  const kept = readState(options.state);
  const given = options.secret?.trim() ?? (process.env.WEBHOOK_SECRET?.trim() || undefined);
  const secret = given ?? kept?.secret ?? newSecret();
  const key = decodeSecret(secret);
  if (!key)
    throw new Failure('the secret must be whsec_ and the base64 of 24 to 64 bytes; leave it out to have one made');
  const { requested: signal } = stopSignal();
  const feed = new Feed(api, { type: `${options.type},${DECIDED}`, sessionKey: options.session }, signal);
  const owedBy = owing(options);

  await untilStopped(signal, async () => {
    const start = await feed.start(options.fromStart);
    const tenantId = ((await feed.get('/v1/me')).value as Schemas['Me']).tenant!.id;
    if (kept && kept.tenantId !== tenantId)
      throw new Failure(`${options.state} is of another tenant; name another file with --state`);
    const state: ListenState = { tenantId, cursor: start, done: [], ...kept, ...(given === undefined && { secret }) };
    writeState(options.state, state);
    greet(url, given === undefined ? secret : undefined, options);
    for (;;) {
      const { events, nextCursor } = await feed.after(state.cursor);
      for (const owed of events.flatMap(owedBy)) {
        if (state.done.includes(owed.id)) continue;
        const body = await payloadOf(feed, owed);
        if (body) await forward(url, key, owed, body, options, signal);
        state.done.push(owed.id);
        writeState(options.state, state);
      }
      writeState(options.state, Object.assign(state, { cursor: nextCursor, done: [] }));
    }
  });
}

function greet(url: URL, secret: string | undefined, { json }: ListenOptions): void {
  const target = url.origin + url.pathname;
  if (json) return printJson({ target, secret });
  print(`Forwarding to ${target}, signed with ${secret ?? 'the secret that you gave'}`);
}

/** What a hook would be sent for an event: one that waited for an approval comes with the notice of its decision. */
function owing({ type: patterns, blocked }: ListenOptions): (event: Json) => Owed[] {
  const matches = compilePatterns(patterns.split(',').map((pattern) => pattern.trim()));
  const wanted = (type: string, verdict: string): boolean => matches(type) && (verdict !== 'block' || blocked === true);
  return (event) => {
    const { id, type, verdict, approvalId, data } = event.value as Schemas['Event'];
    const owed = !approvalId && wanted(type, verdict) ? [{ id, type }] : [];
    if (type !== DECIDED) return owed;
    const decided = data as { eventId: string; eventType: string; verdict: string };
    return wanted(decided.eventType, decided.verdict)
      ? [{ id: decided.eventId, type: decided.eventType }, ...owed]
      : owed;
  };
}

async function payloadOf(feed: Feed, { id }: Owed): Promise<Buffer | undefined> {
  try {
    return Buffer.from((await feed.get(`/v1/events/${id}/payload`)).get('payload')!.text);
  } catch (error) {
    if (!refusedWith(error, 404)) throw error;
    note(`[${id} has been erased]`);
    return undefined;
  }
}

async function forward(
  url: URL,
  key: Buffer,
  { id, type }: Owed,
  body: Buffer,
  options: ListenOptions,
  signal: AbortSignal,
): Promise<void> {
  let refusals = 0;
  let lastSaid: string | undefined;
  for (let failures = 0; ; failures++) {
    const startedAt = new Date();
    const { statusCode, error } = await postTo(
      url,
      body,
      signatureHeaders(id, body, [key], startedAt.getTime()),
      signal,
    );
    if (statusCode === null) signal.throwIfAborted();
    const taken = statusCode !== null && statusCode >= 200 && statusCode < 300;
    const skipped = !taken && statusCode !== null && ++refusals === options.attempts;
    const outcome = taken ? 'delivered' : skipped ? 'skipped' : 'retrying';
    const durationMs = Date.now() - startedAt.getTime();
    const said = `${statusCode ?? error} ${outcome}`;
    if (options.json) printJson({ eventId: id, type, outcome, statusCode, error, durationMs });
    else if (said !== lastSaid) print(`${clockTime(startedAt)}  ${id}  ${type}  ${said} (${durationMs} ms)`);
    if (taken || skipped) return;
    lastSaid = said;
    await sleep(backoffMs(BACKOFF, failures), undefined, { signal });
  }
}
