// Carries the messages between an MCP client and a stdio server, by way of Hookline.
//
// Hookline's gateway does the judging, with the code that its HTTP proxy uses. This side keeps what only it can know:
// which request a response answers, and in what order the messages came. Each direction is a queue. A message that waits
// for a person leaves its queue, so that the calls and pings behind it go on.

import pLimit from 'p-limit';
import {
  asObject,
  attempt,
  cancelledIdKey,
  errorMessage,
  Json,
  MCP_ERRORS,
  MCP_PROGRESS_MS,
  mcpError,
  mcpIdKey,
  type McpMessage,
  McpProgress,
  mcpRefusal,
  type McpRequest,
  mcpRequestOf,
  type Problem,
  readMcpMessage,
  withoutQuotedKeys,
} from '#contracts';

export type Side = 'client' | 'server';

/** What Hookline made of a message. */
export interface Judgement {
  /** For the other side. */
  forward?: Json;
  /** For the sender. */
  answer?: Json;
  /** To be shown to Hookline again, with the response to this request. */
  request?: Json;
}

export interface Question {
  from: Side;
  message: Json;
  request?: Json;
  signal: AbortSignal;
  /** Called when the message begins to wait for a person. */
  onWait: () => void;
}

export interface RelayPorts {
  /** Throws if Hookline gives no judgement. */
  judge(question: Question): Promise<Judgement>;
  /** Resolves when the side can take more. */
  send(to: Side, message: Json): Promise<void>;
  warn(text: string): void;
}

/** A request of the client's that the server has yet to answer. */
interface OpenRequest {
  request: McpRequest;
  cancelled: AbortController;
  progress?: McpProgress;
  /** Set once the request has gone to the server. */
  judged?: Json;
}

/** More than these are not read until some have passed. */
const MAX_QUEUED = 1000;
const MAX_OPEN_REQUESTS = 10_000;
const OTHER = { client: 'server', server: 'client' } as const;

export class StdioRelay {
  readonly #open = new Map<string, OpenRequest>();
  /** The keys of cancelled requests that the server may still answer. Their ids stay in use, or a late result could pass as another's. */
  readonly #abandoned = new Set<string>();
  readonly #queues = { client: pLimit(1), server: pLimit(1) };
  readonly #work = { client: new Set<Promise<void>>(), server: new Set<Promise<void>>() };
  readonly #waiting = new Set<AbortController>();
  #mayWait = true;

  constructor(private readonly ports: RelayPorts) {}

  /** Takes one line. Resolves when there is room for the next. */
  async take(from: Side, line: Buffer): Promise<void> {
    let messages: McpMessage[];
    try {
      const json = Json.parse(line, Infinity, Infinity);
      messages = (json.items() ?? [json]).map(readMcpMessage);
    } catch (error) {
      return this.#refuseLine(from, line.toString(), withoutQuotedKeys(error as Problem).message);
    }
    for (const message of messages) await (from === 'client' ? this.#fromClient(message) : this.#fromServer(message));
  }

  /** Resolves when all that this side has sent has been dealt with. */
  async drained(from: Side): Promise<void> {
    await Promise.all(this.#work[from]);
  }

  /** Ends the approvals that are waited for, now and later. */
  stopWaiting(): void {
    this.#mayWait = false;
    for (const wait of this.#waiting) wait.abort();
  }

  async #fromClient(message: McpMessage): Promise<void> {
    const cancelled = cancelledIdKey(message);
    if (cancelled !== undefined && !this.#cancel(cancelled)) return;
    const request = mcpRequestOf(message);
    if (!request) return this.#enqueue('client', message);
    const key = mcpIdKey(request.id);
    const refuse = (why: string): Promise<void> =>
      this.ports.send('client', mcpError(request.id, MCP_ERRORS.invalidRequest, why));
    if (this.#open.has(key) || this.#abandoned.has(key))
      return refuse('a request with this id is still open; use a new id');
    if (this.#open.size >= MAX_OPEN_REQUESTS)
      return refuse(`${MAX_OPEN_REQUESTS} requests are open; wait for their answers`);
    const { progressToken } = request;
    const progress = progressToken === undefined ? undefined : new McpProgress(progressToken);
    const open = { request, cancelled: new AbortController(), progress };
    this.#open.set(key, open);
    return this.#enqueue('client', message, open);
  }

  /** Acts at once, ahead of the queue. Returns whether the server has to hear of it. */
  #cancel(key: string): boolean {
    const open = this.#open.get(key);
    if (!open) return true;
    this.#open.delete(key);
    open.cancelled.abort();
    if (open.judged) this.#abandoned.add(key);
    return open.judged !== undefined;
  }

  async #fromServer(message: McpMessage): Promise<void> {
    if (message.method !== undefined || !message.id) return this.#enqueue('server', message);
    const key = mcpIdKey(message.id.text);
    const open = this.#open.get(key);
    if (this.#abandoned.delete(key)) return;
    if (!open?.judged) return this.ports.warn('left out a response of the server to a request that is not open');
    const { judged } = open;
    // A second response with this id finds it unset.
    open.judged = undefined;
    return this.#enqueue('server', message, open, judged);
  }

  async #enqueue(from: Side, message: McpMessage, open?: OpenRequest, judged?: Json): Promise<void> {
    const [queue, work] = [this.#queues[from], this.#work[from]];
    const passed = new Promise<void>((resolve) => {
      void queue(
        () => new Promise<void>((leave) => resolve(this.#pass(from, message, open, judged, leave).finally(leave))),
      );
    }).finally(() => work.delete(passed));
    work.add(passed);
    if (queue.pendingCount >= MAX_QUEUED) await queue(() => {});
  }

  async #pass(
    from: Side,
    message: McpMessage,
    open: OpenRequest | undefined,
    judged: Json | undefined,
    leaveQueue: () => void,
  ): Promise<void> {
    if (open?.cancelled.signal.aborted) return;
    const { forward, answer, request } = await this.#judge(from, message, open, judged, leaveQueue);
    if (open?.cancelled.signal.aborted) return;
    if (open && from === 'client' && forward) open.judged = request;
    else if (open) this.#open.delete(mcpIdKey(open.request.id));
    if (answer) await this.ports.send(from, answer);
    if (forward) await this.ports.send(OTHER[from], from === 'server' ? this.#withRisingProgress(forward) : forward);
  }

  async #judge(
    from: Side,
    message: McpMessage,
    open: OpenRequest | undefined,
    request: Json | undefined,
    leaveQueue: () => void,
  ): Promise<Judgement> {
    const wait = new AbortController();
    const stop = (): void => wait.abort();
    let reports: NodeJS.Timeout | undefined;
    const onWait = (): void => {
      leaveQueue();
      if (!this.#mayWait) return stop();
      this.#waiting.add(wait);
      const progress = open?.progress;
      if (!progress) return;
      const report = (): void => void this.ports.send('client', progress.waiting());
      reports = setInterval(report, MCP_PROGRESS_MS);
      report();
    };
    open?.cancelled.signal.addEventListener('abort', stop);
    try {
      return await this.ports.judge({ from, message: message.json, request, signal: wait.signal, onWait });
    } catch (error) {
      if (open?.cancelled.signal.aborted) return {};
      const why = wait.signal.aborted ? 'the session ended before anyone decided' : errorMessage(error);
      const text = `Hookline could not judge this ${message.method === undefined ? 'answer' : 'message'}: ${why}`;
      this.ports.warn(text);
      return withoutJudgement(message, open?.request, text);
    } finally {
      clearInterval(reports);
      this.#waiting.delete(wait);
      open?.cancelled.signal.removeEventListener('abort', stop);
    }
  }

  #withRisingProgress(message: Json): Json {
    if (message.get('method')?.value !== 'notifications/progress') return message;
    return [...this.#open.values()].reduce((json, { progress }) => progress?.follow(json) ?? json, message);
  }

  /** Whoever waits on such a line is told, as far as a lenient parser can say who that is. */
  async #refuseLine(from: Side, line: string, fault: string): Promise<void> {
    const { id, method } = asObject(attempt(() => JSON.parse(line) as unknown));
    const idText = typeof id === 'string' || typeof id === 'number' ? JSON.stringify(id) : undefined;
    // Many servers print their log among their messages.
    if (from === 'server' && idText === undefined) return this.ports.warn(`the server printed: ${line}`);
    const isResponse = method === undefined && idText !== undefined;
    const code =
      attempt(() => JSON.parse(line) as unknown) === undefined ? MCP_ERRORS.parse : MCP_ERRORS.invalidRequest;
    const error = mcpError(idText, code, `Hookline could not read the ${from}'s message: ${fault}`);
    return isResponse ? this.take(from, Buffer.from(error.text)) : this.ports.send(from, error);
  }
}

/** Nothing of the message goes on. Whoever would wait for it in vain gets an error. */
function withoutJudgement(message: McpMessage, answered: McpRequest | undefined, text: string): Judgement {
  const { id, method, params, json } = message;
  const request = mcpRequestOf(message);
  if (request) return { answer: mcpRefusal(request, MCP_ERRORS.internal, text) };
  if (answered) return { forward: mcpRefusal(answered, MCP_ERRORS.internal, text) };
  if (id && method === undefined) return { forward: mcpError(id.text, MCP_ERRORS.internal, text) };
  // Work that was cancelled must stop all the same. Without its reason, a cancellation holds no text.
  if (cancelledIdKey(message) === undefined) return {};
  return { forward: json.with('params', Json.of({ requestId: params?.get('requestId') })) };
}
