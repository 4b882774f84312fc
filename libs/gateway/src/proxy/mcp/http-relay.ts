// Carries one HTTP request of an MCP client to the server, and its answer back, with each message passing the guard.
//
// A response goes on only if it answers a request that is open on this very stream, and only once. Each event's id is
// sealed together with the requests that are open then, so a stream that is resumed, in whichever api process, knows
// them too. Within a session a request's id is claimed until the server has answered it (mcp-state.store.ts).

import type { IncomingHttpHeaders } from 'node:http';
import type { SecretMask } from '#agent';
import {
  cancelledIdKey,
  type Connection,
  cutText,
  Json,
  type Limits,
  MCP_ERRORS,
  MCP_PROGRESS_MS,
  mcpError,
  mcpIdKey,
  type McpMessage,
  McpProgress,
  mcpRefusal,
  mcpRequestOf,
  Problem,
  readMcpMessage,
  withoutQuotedKeys,
} from '#contracts';
import { EgressError } from '#egress';
import { LARGE_JSON, Pacer } from '#hooks';
import { encodeSse } from '../client-response.js';
import { isCall } from './calls.js';
import type { Downstream } from './downstream.js';
import type { McpGuardService, PendingRequest } from './mcp-guard.service.js';
import type { McpRedactionService } from './mcp-redaction.service.js';
import type { McpStateStore } from './mcp-state.store.js';
import { mirroredHeaders } from './mirrored-headers.js';
import type { McpParty } from './party.js';
import { type AnswerHead, type AnswerReader, type StreamItem, tooLarge, type Upstream } from './upstream.js';

/** A client decides how long it waits. This only ends what it has forgotten. */
const LONGEST_MS = 24 * 3_600_000;
const CANCEL_TIMEOUT_MS = 10_000;
const MAX_QUOTED_LENGTH = 2000;
const LISTEN = 'subscriptions/listen';
const TO_SERVER = ['accept', 'mcp-protocol-version'];
const TO_CLIENT = /^(?:mcp-protocol-version|allow|retry-after|(?:x-)?ratelimit(?:-.+)?)$/;
const ENDED = new DOMException('the request has ended', 'AbortError');

export interface RelayParts {
  party: McpParty;
  connection: Connection;
  /** The client's. */
  headers: IncomingHttpHeaders;
  /** The server's own id for it. */
  session?: string;
  upstream: Upstream;
  downstream: Downstream;
  mask: SecretMask;
  limits: Limits;
  guard: McpGuardService;
  redaction: McpRedactionService;
  state: McpStateStore;
  toProblem(error: unknown): Problem;
}

interface OpenRequest {
  request: PendingRequest;
  /** Aborts when it has been answered or cancelled, or the client has hung up. */
  ended: AbortController;
  progress?: McpProgress;
  isClaimed?: boolean;
  isSent?: boolean;
  /** Set while it waits for a person. */
  reports?: NodeJS.Timeout;
  isWaiting?: boolean;
}

/** What an event's id stands for. */
interface Resumption {
  id: string;
  requests: PendingRequest[];
}

export class HttpRelay implements AnswerReader {
  readonly #open = new Map<string, OpenRequest>();
  /** Ends the request to the server. */
  readonly #stopped = new AbortController();
  readonly #arrivedAt = Date.now();
  /** The client has an event's id, with which it may come back for the rest. */
  #isResumable = false;
  /** The server has refused the whole request, so none of it is at work. */
  #isRefused = false;

  constructor(private readonly parts: RelayParts) {}

  /** `body` is the request's own text, which goes on as it is if no message has changed. */
  async post(messages: McpMessage[], body: string, isBatch: boolean): Promise<void> {
    const { headers, party, redaction, connection, downstream } = this.parts;
    const requests = messages.map((message) => this.#openFor(mcpRequestOf(message)));
    this.#watchClient();
    const passed: Json[] = [];
    const judged: (Json | undefined)[] = [];
    for (const [index, message] of messages.entries())
      judged.push(await this.#fromClient(message, requests[index], isBatch));
    for (const [index, forward] of judged.entries()) {
      const open = requests[index];
      // One of a batch may have been cancelled while a later one waited.
      if (open?.ended.signal.aborted) await this.#release(open);
      else if (forward) passed.push(forward);
    }
    const [first] = passed;
    downstream.response.status = 202;
    if (first) {
      const redact = (text: string): Promise<string> => redaction.text(party, 'client', text);
      const mirrored = isBatch
        ? {}
        : await mirroredHeaders(headers, messages[0] as McpMessage, readMcpMessage(first), redact);
      const isSame = passed.length === messages.length && passed.every((json, at) => json === messages[at]?.json);
      const timeoutMs = (messages.some(({ method }) => isCall(method)) && connection.timeoutMs) || LONGEST_MS;
      const text = isSame ? body : (isBatch ? Json.of(passed) : first).text;
      await this.#relay('POST', { ...mirrored, 'content-type': 'application/json' }, timeoutMs, text);
    }
    await downstream.end(isBatch);
  }

  /** Opens the server's own stream, resumes one, or ends the session. */
  async send(method: 'GET' | 'DELETE'): Promise<void> {
    const lastEvent = method === 'GET' ? this.parts.headers['last-event-id'] : undefined;
    const resumed = lastEvent ? this.#resume(String(lastEvent)) : undefined;
    this.#watchClient();
    await this.#relay(method, resumed === undefined ? {} : { 'last-event-id': resumed }, LONGEST_MS);
    await this.parts.downstream.end(false);
  }

  /** For when the process stops. A stream that only listens would never end by itself, and its client opens another. */
  stopListening(): void {
    if (this.parts.downstream.isStreaming && this.#onlyListens) this.#stopped.abort(ENDED);
  }

  #openFor(request: PendingRequest | undefined): OpenRequest | undefined {
    if (!request) return undefined;
    const key = mcpIdKey(request.id);
    if (this.#open.has(key)) throw new Problem('invalid_request', 'two requests of the batch have the same id');
    const progress = request.progressToken === undefined ? undefined : new McpProgress(request.progressToken);
    const open = { request, ended: new AbortController(), progress };
    this.#open.set(key, open);
    return open;
  }

  #close(open: OpenRequest): void {
    this.#open.delete(mcpIdKey(open.request.id));
    clearInterval(open.reports);
    open.ended.abort(ENDED);
  }

  #resume(sealed: string): string {
    const text = this.parts.party.seals.open(`events of ${this.parts.session}`, sealed);
    if (text === undefined)
      throw new Problem('invalid_request', 'Last-Event-ID is not of this session, key and customer');
    const { id, requests } = JSON.parse(text) as Resumption;
    for (const request of requests) (this.#openFor(request) as OpenRequest).isSent = true;
    this.#isResumable = true;
    return id;
  }

  #sealEventId(id: string | undefined): string | undefined {
    if (!id) return undefined;
    const { party, session, downstream } = this.parts;
    this.#isResumable = downstream.isStreaming;
    const requests = Array.from(this.#open.values(), ({ request }) => ({ ...request, call: undefined }));
    return party.seals.seal(`events of ${session}`, JSON.stringify({ id, requests } satisfies Resumption));
  }

  #watchClient(): void {
    const { state, party, downstream } = this.parts;
    for (const [key, open] of this.#open) {
      if (isCall(open.request.method) || open.request.method === 'tasks/result')
        state.watch(party.scope, key, this.#arrivedAt, open.ended.signal, () => this.#onCancel(open));
    }
    downstream.response.onClose(() => this.#onHangUp());
  }

  /**
   * Without a session, another client with the same key may have meant a request of its own. So a call that is at work
   * is left to the server, and one that is ended is told so.
   */
  #onCancel(open: OpenRequest): void {
    const { session, downstream } = this.parts;
    if (open.ended.signal.aborted || (session === undefined && open.isSent && !open.isWaiting)) return;
    this.#close(open);
    if (session === undefined)
      void downstream.send(mcpRefusal(open.request, MCP_ERRORS.blocked, 'The call was cancelled.'));
    if (open.isSent && this.#open.size === 0) this.#stopped.abort(ENDED);
  }

  /** In a session, a server works on after its stream has closed. That is of use only to a client that can resume. */
  #onHangUp(): void {
    const { session, upstream } = this.parts;
    this.#stopped.abort(ENDED);
    for (const open of this.#open.values()) {
      this.#close(open);
      if (session === undefined || !open.isSent || open.isWaiting || this.#isResumable) continue;
      const params = { requestId: Json.trusted(open.request.id), reason: 'the client hung up' };
      const body = Json.of({ jsonrpc: '2.0', method: 'notifications/cancelled', params }).text;
      const headers = this.#headersForServer({ 'content-type': 'application/json' });
      // Nobody is left to tell of a failure.
      upstream.send({ method: 'POST', headers, body, timeoutMs: CANCEL_TIMEOUT_MS }).catch(() => {});
    }
  }

  /** Lets a step wait for a person, for as long as its request is open. */
  async #waitingFor<Result>(
    open: OpenRequest | undefined,
    step: (party: McpParty) => Promise<Result>,
  ): Promise<Result> {
    const { party, downstream } = this.parts;
    const { signal } = open?.ended ?? this.#stopped;
    const onWait = (): void => {
      downstream.keepAlive();
      if (!open || signal.aborted) return;
      open.isWaiting = true;
      const { progress } = open;
      if (!progress || open.reports) return;
      const report = (): void => void downstream.report(progress.waiting());
      open.reports = setInterval(report, MCP_PROGRESS_MS);
      report();
    };
    try {
      return await step({ ...party, exchange: { ...party.exchange, gone: () => signal, onWait } });
    } finally {
      clearInterval(open?.reports);
      if (open) [open.reports, open.isWaiting] = [undefined, false];
    }
  }

  /** Gives what goes on to the server, if anything does. */
  async #fromClient(message: McpMessage, open: OpenRequest | undefined, isBatch: boolean): Promise<Json | undefined> {
    const { guard, state, party, downstream } = this.parts;
    if (open?.ended.signal.aborted) return undefined;
    let answer: Json | undefined;
    try {
      const cancelled = cancelledIdKey(message);
      if (cancelled !== undefined) await state.cancel(party.scope, cancelled);
      if (open) await this.#claim(open);
      const passage = await this.#waitingFor(open, (waiting) => guard.fromClient(waiting, message));
      if (!open) return passage.forward;
      const { eventId } = passage.request ?? {};
      if (eventId && (await state.isCancelled(party.scope, mcpIdKey(open.request.id), this.#arrivedAt)))
        this.#onCancel(open);
      if (passage.request && !open.ended.signal.aborted) {
        open.request = passage.request;
        return passage.forward;
      }
      answer = passage.answer;
    } catch (error) {
      if (!isBatch && !downstream.response.hasBegun) {
        if (open) await this.#release(open);
        throw error;
      }
      if (!open) return undefined;
      answer = mcpRefusal(open.request, MCP_ERRORS.internal, this.#cannotJudge('call', error));
    }
    const isAwaited = !open.ended.signal.aborted;
    this.#close(open);
    await this.#release(open);
    if (answer && isAwaited) await downstream.send(answer);
    return undefined;
  }

  /** Only where a hook judges results is there anything to get past by using an id twice. */
  async #claim(open: OpenRequest): Promise<void> {
    const { state, party, session } = this.parts;
    if (session === undefined || party.exchange.caller.config.hooksFor('tool.post_execute').blocking.length === 0)
      return;
    open.isClaimed = await state.claim(party.scope, mcpIdKey(open.request.id));
    if (!open.isClaimed)
      throw new Problem(
        'invalid_request',
        'the server has yet to answer a request of this session with this id; use a new id',
      );
  }

  /** A claim that cannot be released only keeps an id in use, which MCP forbids to use again anyway. */
  async #release(open: OpenRequest): Promise<void> {
    const { state, party } = this.parts;
    if (!open.isClaimed) return;
    open.isClaimed = false;
    await state.release(party.scope, mcpIdKey(open.request.id)).catch(() => {});
  }

  #headersForServer(own: Record<string, string>): Record<string, string> {
    const { headers, session } = this.parts;
    const passed = TO_SERVER.flatMap((name) => (headers[name] === undefined ? [] : [[name, String(headers[name])]]));
    return { ...Object.fromEntries(passed), ...own, ...(session !== undefined && { 'mcp-session-id': session }) };
  }

  async #relay(method: string, own: Record<string, string>, timeoutMs: number, body?: string): Promise<void> {
    const { upstream, downstream } = this.parts;
    const { signal } = this.#stopped;
    for (const open of this.#open.values()) open.isSent = true;
    try {
      await upstream.send({ method, headers: this.#headersForServer(own), body, timeoutMs, signal }, this);
      if (!this.#isResumable && this.#open.size > 0)
        await this.#failAll('the MCP server ended its answer with no result');
    } catch (error) {
      if (signal.aborted || (error instanceof EgressError && this.#isResumable)) return;
      if (!(error instanceof EgressError)) return this.#refuseAll(error);
      this.#isRefused ||= !error.maybeSent;
      downstream.response.status = error.kind === 'timeout' ? 504 : 502;
      await this.#failAll(`Hookline got no answer from the MCP server: ${error.message}`);
    }
  }

  get takesLines(): boolean {
    return this.#open.size > 0 && this.#onlyListens;
  }

  get #onlyListens(): boolean {
    return [...this.#open.values()].every(({ request }) => request.method === LISTEN);
  }

  async onHead({ status, headers }: AnswerHead, isStream: boolean): Promise<void> {
    const { downstream, party, session, mask } = this.parts;
    const { response } = downstream;
    this.#isRefused = status >= 300 && status < 500;
    // A client would take a 401 to be about its own key, and must not follow a redirect round the hooks.
    response.status = status === 401 || status === 407 || (status >= 300 && status < 400) ? 502 : status;
    for (const [name, value] of Object.entries(headers))
      if (TO_CLIENT.test(name)) response.headers[name] = mask.result(String(value));
    const given = headers['mcp-session-id'];
    if (typeof given === 'string') {
      const known = given === session ? this.parts.headers['mcp-session-id'] : undefined;
      response.headers['mcp-session-id'] = known ?? party.seals.seal('session', given);
      // The ids of this answer's events belong to the session that it begins.
      this.parts.session ??= given;
    }
    if (isStream) await downstream.beginStream();
  }

  async onItem(item: StreamItem): Promise<void> {
    const { downstream } = this.parts;
    await downstream.beginStream();
    if ('retryMs' in item) return downstream.write(`retry: ${item.retryMs}\n\n`);
    // MCP has no other kind of event. That of the old transport would name an address to post to, round the hooks.
    if ((item.event ?? 'message') !== 'message') return;
    if (item.data === '') return downstream.write(encodeSse({ id: this.#sealEventId(item.id), data: '' }));
    let messages: McpMessage[];
    try {
      messages = await this.#parse(item.data);
    } catch (error) {
      // It may have been the response that the client waits for. Any other is only left out.
      if (this.#open.size > 0 && /^\s*[[{]/.test(item.data)) throw error;
      return;
    }
    for (const [index, message] of messages.entries())
      await this.#fromServer(message, index === messages.length - 1 ? item.id : undefined);
  }

  async onBody(body: string, { status }: AnswerHead): Promise<void> {
    const { response } = this.parts.downstream;
    if (status < 300 && this.#open.size === 0) return;
    if (response.status !== status && response.status === 502) {
      const why =
        status < 400
          ? "a redirect; make its target the connection's baseUrl"
          : "check the connection's apiKey and headers";
      return this.#failAll(`the MCP server answered ${status}: ${why}`);
    }
    if (status < 300) {
      for (const message of body === '' ? [] : await this.#parse(body)) await this.#fromServer(message);
      return;
    }
    const [message] = await this.#parse(body).catch(() => []);
    const error = message?.json.get('error');
    if (error?.kind === 'object' && this.#open.size <= 1)
      return this.#deliver(message as McpMessage, [...this.#open.values()][0]);
    await this.#failAll(`the MCP server answered ${status}${body && `: ${body}`}`);
  }

  async #parse(text: string): Promise<McpMessage[]> {
    const { mask, limits, party } = this.parts;
    if (Buffer.byteLength(text) > limits.proxyBytes) throw tooLarge(limits.proxyBytes);
    if (text.length > LARGE_JSON) await new Pacer(party.scope.tenantId).pause();
    let json = Json.parse(text, limits.jsonDepth, limits.jsonValues);
    const masked = mask.result(text);
    // Masking the whole text covers keys too, but breaks it if a number is the secret.
    if (masked !== text)
      json =
        Json.tryParse(masked, limits.jsonDepth, limits.jsonValues) ?? json.mapStrings((value) => mask.result(value));
    return (json.items() ?? [json]).map(readMcpMessage);
  }

  async #fromServer(message: McpMessage, eventId?: string): Promise<void> {
    const { id, method } = message;
    if (method !== undefined) return this.#deliver(message, undefined, eventId);
    const open = id ? this.#open.get(mcpIdKey(id.text)) : undefined;
    if (!open) return;
    await this.#release(open);
    await this.#deliver(message, open, eventId);
  }

  /** `open` is the request that the message answers. */
  async #deliver(message: McpMessage, open: OpenRequest | undefined, eventId?: string): Promise<void> {
    const { guard, downstream } = this.parts;
    let judged: Json | undefined;
    try {
      if (open && this.#isRefused) await this.#release(open);
      judged = await this.#waitingFor(open, (party) => guard.fromServer(party, message, open?.request));
    } catch (error) {
      // The stream ends: the client may be missing something, or its key has been revoked.
      if (!open) throw error;
      judged = mcpRefusal(open.request, MCP_ERRORS.internal, this.#cannotJudge('answer', error));
    }
    if (!judged || open?.ended.signal.aborted) return;
    if (open) this.#close(open);
    for (const { progress } of this.#open.values()) judged = progress?.follow(judged) ?? judged;
    await downstream.send(judged, this.#sealEventId(eventId));
  }

  /** Answers the open requests with an error, which hooks see as the server's own. */
  async #failAll(text: string): Promise<void> {
    const { mask, downstream, redaction, party } = this.parts;
    // Cut only after redaction, since no pattern would know half a secret.
    const said = cutText(
      await redaction.text(party, 'server', mask.result(text)).catch(() => 'the MCP server failed'),
      MAX_QUOTED_LENGTH,
    );
    if (this.#open.size === 0 && !downstream.isStreaming)
      await downstream.send(mcpError(undefined, MCP_ERRORS.internal, said));
    for (const open of this.#open.values()) {
      if (open.request.method === LISTEN && downstream.isStreaming) continue;
      await this.#deliver(readMcpMessage(mcpError(open.request.id, MCP_ERRORS.internal, said)), open);
    }
  }

  /** For an answer that could not be read, or judged. */
  async #refuseAll(error: unknown): Promise<void> {
    const { downstream } = this.parts;
    if (this.#open.size === 0 && !downstream.response.hasBegun) throw error;
    for (const open of this.#open.values()) {
      this.#close(open);
      await downstream.send(mcpRefusal(open.request, MCP_ERRORS.internal, this.#cannotJudge('answer', error)));
    }
  }

  #cannotJudge(what: string, error: unknown): string {
    return `Hookline could not judge this ${what}: ${withoutQuotedKeys(this.parts.toProblem(error)).message}`;
  }
}
