import { type ApprovalWaitOptions, waitForApproval } from './calls/approval-wait.js';
import { HooklineError } from './calls/error.js';
import type { AnswerOf, ArgumentsOf, FollowQuery, ItemOf, ListRoute, Method, RouteOf } from './calls/routes.js';
import { runStream, type RunStreamEvent } from './calls/run-stream.js';
import { pause } from './calls/timing.js';
import { type Call, type CallOptions, type HooklineOptions, Transport } from './calls/transport.js';
import { MIN_POLL_MS, poll, waitFor, type WaitOptions } from './calls/waiting.js';
import type { Schemas } from './client.js';
import type { BatchResult, EventAnswer, EventInput, EventType } from './event-data.js';
import { type Guarded, type GuardOptions, guardWith } from './guard.js';
import { randomId } from './random-id.js';

const KEYED_ROUTES = ['/v1/events', '/v1/messages', '/v1/runs'];
const MESSAGE_WAIT_SECONDS = 120;

export interface SendOptions extends CallOptions {
  /** Unset: a new one, the same for all tries of this call. */
  idempotencyKey?: string;
  /** Calls the blocking hooks, and stores and delivers nothing. */
  dryRun?: boolean;
}

export interface SendEventOptions extends SendOptions {
  /** An approval that it opens expires unless `waitForApproval` with `lease` follows within 5 seconds. */
  lease?: boolean;
}

type WithSession<Body> = Omit<Body, 'sessionKey' | 'metadata'> & Pick<EventInput, 'sessionKey' | 'metadata'>;

/** Hookline's API. A call returns the answer, or throws a HooklineError. */
export class Hookline {
  readonly #transport: Transport;

  constructor(options: HooklineOptions = {}) {
    this.#transport = new Transport(options);
  }

  /** Posts an event. A block is an answer, not an error. */
  async send<Type extends EventType>(
    event: EventInput<Type>,
    options: SendEventOptions = {},
  ): Promise<EventAnswer<Type>> {
    const { idempotencyKey = options.idempotencyKey, ...body } = event;
    const query = { dryRun: options.dryRun, lease: options.lease };
    return this.#call({ ...options, method: 'POST', route: '/v1/events', query, body, idempotencyKey });
  }

  /** Posts events in one commit. A bad one fails alone, so check each result's `error`. */
  async sendBatch<const Types extends readonly EventType[]>(
    events: { [Index in keyof Types]: EventInput<Types[Index]> & { type: Types[Index] } },
    { idempotencyKey = randomId(), dryRun, ...options }: SendOptions = {},
  ): Promise<{ -readonly [Index in keyof Types]: BatchResult<Types[Index]> }> {
    if (events.length === 0) return [] as never;
    const keyed = (events as readonly EventInput[]).map((event, index) => ({
      ...event,
      idempotencyKey: event.idempotencyKey ?? `${idempotencyKey}:${index}`,
    }));
    const call = { method: 'POST', route: '/v1/events/batch', query: { dryRun }, body: { events: keyed } };
    try {
      const answer = await this.#call<Schemas['BatchAnswer']>({ ...options, ...call, repeatable: !dryRun });
      return answer.results as never;
    } catch (error) {
      if (error instanceof HooklineError) error.idempotencyKey = idempotencyKey;
      throw error;
    }
  }

  /** Takes a chat message through its stages. It answers at the end, when it waits on an approval, or after `wait` s. */
  async sendMessage(
    body: WithSession<Schemas['PostMessage']>,
    { wait = MESSAGE_WAIT_SECONDS, ...options }: Omit<SendOptions, 'dryRun'> & { wait?: number } = {},
  ): Promise<Schemas['Message']> {
    const endsAt = performance.now() + wait * 1000;
    const call = { ...options, method: 'POST', route: '/v1/messages', query: { wait }, body };
    let message = await this.#call<Schemas['Message']>(call);
    // An api that is stopping answers early, so the rest of the wait is spent at another.
    while ((message.status === 'queued' || message.status === 'running') && !message.approvalId) {
      const leftSeconds = Math.floor((endsAt - performance.now()) / 1000);
      if (leftSeconds < 1) break;
      await pause(MIN_POLL_MS, options.signal);
      const rest = { route: '/v1/messages/{id}', path: { id: message.id }, query: { wait: leftSeconds } };
      message = await poll<Schemas['Message']>(this.#transport, { ...rest, signal: options.signal });
    }
    return message;
  }

  async startRun(
    body: WithSession<Schemas['CreateRun']>,
    options?: Omit<SendOptions, 'dryRun'>,
  ): Promise<Schemas['Run']> {
    return this.#call({ ...options, method: 'POST', route: '/v1/runs', body });
  }

  /** A run's events, up to `done`. A lost connection is made again, with no gap and no repeat. */
  streamRun(id: string, options: { after?: number; signal?: AbortSignal } = {}): AsyncGenerator<RunStreamEvent, void> {
    return runStream(this.#transport, id, options);
  }

  /** The run once it has ended, however it did; or, with `untilWaiting`, as soon as it needs a person. */
  waitForRun(id: string, options: WaitOptions & { untilWaiting?: boolean } = {}): Promise<Schemas['Run']> {
    const open: Schemas['Run']['status'][] = [
      'queued',
      'running',
      ...(options.untilWaiting ? [] : ['waiting' as const]),
    ];
    return waitFor<Schemas['Run']>(this.#transport, '/v1/runs/{id}', id, open, options);
  }

  waitForMessage(id: string, options: WaitOptions = {}): Promise<Schemas['Message']> {
    const open: Schemas['Message']['status'][] = ['queued', 'running', 'waiting'];
    return waitFor<Schemas['Message']>(this.#transport, '/v1/messages/{id}', id, open, options);
  }

  /** The approval once it is approved, denied or expired. */
  waitForApproval(id: string, options: ApprovalWaitOptions = {}): Promise<Schemas['ApprovalDetail']> {
    return waitForApproval(this.#transport, id, options);
  }

  /** Any route of the OpenAPI document. */
  async request<M extends Method, Route extends RouteOf<M>>(
    method: M,
    route: Route,
    ...[options]: ArgumentsOf<M, Route>
  ): Promise<AnswerOf<M, Route>> {
    return this.#call({ ...(options as CallOptions), method, route });
  }

  /** Every item of a list. A page is fetched when the one before it is used up. */
  async *list<Route extends ListRoute>(
    route: Route,
    ...[options]: ArgumentsOf<'GET', Route>
  ): AsyncGenerator<ItemOf<Route>, void> {
    const call: Call = { ...(options as CallOptions), method: 'GET', route };
    for (;;) {
      const { items, nextCursor } = await this.#call<{ items: ItemOf<Route>[]; nextCursor?: string | null }>(call);
      yield* items;
      if (!nextCursor) return;
      call.query = { ...call.query, cursor: nextCursor };
    }
  }

  /** New events as they are accepted, without end. */
  async *follow({ signal, ...query }: FollowQuery & { signal?: AbortSignal } = {}): AsyncGenerator<Schemas['Event']> {
    for (;;) {
      // The first cursor is taken at once, so that a poll that breaks cannot move the start.
      const call = { route: '/v1/events/follow', query: query.cursor ? query : { ...query, wait: 0 }, signal };
      const { items, nextCursor } = await poll<Schemas['FollowedEvents']>(this.#transport, call);
      yield* items;
      query.cursor = nextCursor;
    }
  }

  /** Wraps a function in `tool.pre_execute` and `tool.post_execute`. */
  guard<Tool extends (...args: never[]) => unknown>(
    tool: Tool,
    options?: GuardOptions<Parameters<Tool>>,
  ): Guarded<Tool> {
    return guardWith(this, tool, options);
  }

  #call<Answer>(call: Call): Promise<Answer> {
    // A dry run ignores its key, and would call the hooks again.
    const isDry = (call.query as { dryRun?: boolean } | undefined)?.dryRun;
    if (call.method !== 'POST' || !KEYED_ROUTES.includes(call.route) || isDry) return this.#transport.call(call);
    return this.#transport.call({
      ...call,
      idempotencyKey: String(call.idempotencyKey ?? randomId()),
      repeatable: true,
    });
  }
}

/** `hookline.guard`, with the client that `HOOKLINE_URL` and `HOOKLINE_API_KEY` name. */
export function guard<Tool extends (...args: never[]) => unknown>(
  tool: Tool,
  options?: GuardOptions<Parameters<Tool>>,
): Guarded<Tool> {
  return new Hookline().guard(tool, options);
}
