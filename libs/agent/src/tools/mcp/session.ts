import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestOptions, StandardSchemaV1, Tool as ListedTool } from '@modelcontextprotocol/client';
import { type Connection, connectionHeaders, Json } from '#contracts';
import type { Egress } from '#egress';
import { SecretMask } from '../secret-mask.js';
import { ToolError } from '../tool-error.js';
import { timeoutError, toToolError, UNSUPPORTED_REVISION } from './failures.js';
import { type ConnectedClient, handshake } from './handshake.js';
import { NOTIFICATION_STREAM, type RequestTag } from './http-adapter.js';
import {
  callTimeouts,
  LIST_TIMEOUT_MS,
  type RemoteTool,
  McpServerError,
  SessionLostError,
  type ToolList,
} from './remote-tool.js';
import { readToolList } from './tool-list.js';

const CLOSE_MS = 1000;
/** A slower call also opens the notification stream, on which some servers send progress. */
const QUICK_CALL_MS = 1000;
const MIN_POLL_MS = 100;
const MAX_POLL_MS = 5000;
const CANCEL_MS = 5000;
/** The caller's signal sets the real limit. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
/** McpHttpAdapter reads the results, so the SDK need not validate them. */
const ANY_RESULT: StandardSchemaV1 = {
  '~standard': { version: 1, vendor: 'hookline', validate: (value) => ({ value }) },
};

/** One session with an MCP server. Every failure is a ToolError. */
export class McpSession {
  #listening?: { users: number; stream: AbortController };
  #listChanges = 0;

  private constructor(
    private readonly connected: ConnectedClient,
    private readonly connection: Connection,
    readonly mask: SecretMask,
    onListChanged?: () => void,
  ) {
    connected.client.setNotificationHandler('notifications/tools/list_changed', () => {
      this.#listChanges++;
      onListChanged?.();
    });
  }

  static async open(
    connection: Connection,
    egress: Pick<Egress, 'fetch'>,
    onListChanged?: () => void,
  ): Promise<McpSession> {
    const url = connection.baseUrl as string;
    const headers = connectionHeaders(connection);
    const mask = new SecretMask(url, headers);
    try {
      const connected = await handshake({
        url: new URL(url),
        headers: { 'user-agent': 'Hookline', ...headers },
        egress,
      });
      return new McpSession(connected, connection, mask, onListChanged);
    } catch (error) {
      const failure = toToolError(error, mask);
      const harmless = new ToolError(failure.kind, failure.message, { hadNoEffect: true });
      throw failure instanceof McpServerError ? new McpServerError(harmless, failure.answer) : harmless;
    }
  }

  /** The revision and the transport, in words. */
  get dialect(): string {
    const { client, streamable } = this.connected;
    return `revision ${client.getNegotiatedProtocolVersion()} over ${streamable ? 'Streamable HTTP' : 'HTTP+SSE'}`;
  }

  /** With `watch`, a server that announces changes to its list is listened to for as long as the list may be kept. */
  async list({ watch = false } = {}): Promise<ToolList> {
    const { client } = this.connected;
    const capability = client.getServerCapabilities()?.tools;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(timeoutError(LIST_TIMEOUT_MS)), LIST_TIMEOUT_MS);
    const changes = this.#listChanges;
    const pageAt = async (cursor?: string): Promise<Json> =>
      capability ? this.#request('tools/list', { cursor }, deadline.signal) : Json.EMPTY_OBJECT;
    try {
      const list = await readToolList(pageAt, { mirrorsHeaders: this.#isStateless });
      if (changes !== this.#listChanges) return { ...list, keepMs: 0 };
      if (watch && capability?.listChanged && list.keepMs > 0) setTimeout(this.#listen(), list.keepMs).unref();
      return list;
    } catch (error) {
      throw toToolError(error, this.mask);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives the server's result as it was sent. */
  async call(tool: RemoteTool, input: Json, stop: AbortSignal): Promise<Json> {
    stop.throwIfAborted();
    const { timeoutMs, idleTimeoutMs } = callTimeouts(this.connection);
    const controller = new AbortController();
    const follow = (): void => controller.abort(stop.reason);
    // The server may still be at work, and a second try would take as long.
    const limit = (ms: number, fault: string): NodeJS.Timeout =>
      setTimeout(() => controller.abort(new ToolError('timeout', fault, { isFinal: true })), ms);
    const total = limit(timeoutMs, `the tool gave no result within ${timeoutMs} ms, its connection's timeoutMs`);
    const idle = limit(
      idleTimeoutMs,
      `the tool gave no result and no progress for ${idleTimeoutMs} ms, its connection's idleTimeoutMs`,
    );
    let stopListening: (() => void) | undefined;
    const listen = (): void => void (stopListening = this.#isStateless ? undefined : this.#listen());
    const slow = setTimeout(listen, Math.min(QUICK_CALL_MS, idleTimeoutMs / 4));
    stop.addEventListener('abort', follow);
    try {
      return await this.#run(tool, input, controller.signal, () => void idle.refresh());
    } finally {
      for (const timer of [total, idle, slow]) clearTimeout(timer);
      stopListening?.();
      stop.removeEventListener('abort', follow);
    }
  }

  /** Never throws, and does not wait long for a server that is gone. */
  async close(): Promise<void> {
    const { client, streamable } = this.connected;
    const timer = setTimeout(() => void client.close(), CLOSE_MS);
    await streamable?.terminateSession().catch(() => undefined);
    clearTimeout(timer);
    await client.close();
  }

  get #isStateless(): boolean {
    return this.connected.client.getProtocolEra() === 'modern';
  }

  async #run(tool: RemoteTool, input: Json, signal: AbortSignal, onProgress: () => void): Promise<Json> {
    const { name } = tool;
    const { timeoutMs } = callTimeouts(this.connection);
    const isTask = tool.isTask && !this.#isStateless;
    // The SDK builds the headers that mirror arguments from this. The output schema is left out: the SDK would compile
    // it with backtracking regexes, and on a mismatch drop the result of a call that already took effect.
    const toolDefinition = { name, inputSchema: JSON.parse(tool.inputSchema) as ListedTool['inputSchema'] };
    const params = {
      name,
      arguments: JSON.parse(input.text) as Record<string, unknown>,
      ...(isTask && { task: { ttl: timeoutMs } }),
    };
    const result = await this.#send(
      signal,
      (_meta, options) =>
        this.connected.client.callTool({ ...params, _meta }, { ...options, toolDefinition, onprogress: onProgress }),
      input,
    );
    const task = isTask && result.get('task');
    return task ? this.#pollTask(task, signal, onProgress) : result;
  }

  /** The result of a call that the server runs as a task (revision 2025-11-25). A task given up is cancelled. */
  async #pollTask(task: Json, signal: AbortSignal, onProgress: () => void): Promise<Json> {
    const maxPollMs = Math.min(MAX_POLL_MS, callTimeouts(this.connection).idleTimeoutMs / 2);
    const params = { taskId: String(task.get('taskId')?.value) };
    try {
      for (let state = task; state.get('status')?.value === 'working';) {
        onProgress();
        const requestedMs = Number(state.get('pollInterval')?.value) || MAX_POLL_MS;
        await sleep(Math.min(Math.max(requestedMs, MIN_POLL_MS), maxPollMs), undefined, { signal });
        state = await this.#request('tasks/get', params, signal);
      }
      return await this.#request('tasks/result', params, signal);
    } catch (error) {
      this.#request('tasks/cancel', params, AbortSignal.timeout(CANCEL_MS)).catch(() => undefined);
      signal.throwIfAborted();
      // The task has started, so even a lost session must not cause a retry.
      throw error instanceof ToolError ? new ToolError(error.kind, error.message, { isFinal: true }) : error;
    }
  }

  #request(method: string, params: object, signal: AbortSignal): Promise<Json> {
    return this.#send(signal, (_meta, options) =>
      this.connected.client.request({ method, params: { ...params, _meta } }, ANY_RESULT, options),
    );
  }

  async #send(
    stop: AbortSignal,
    start: (tag: RequestTag, options: RequestOptions) => Promise<unknown>,
    input?: Json,
  ): Promise<Json> {
    try {
      return await this.connected.adapter.send(
        stop,
        (tag, signal) => start(tag, { signal, timeout: NO_TIMEOUT_MS }),
        input,
      );
    } catch (error) {
      const failure = toToolError(error, this.mask);
      if (!(failure instanceof McpServerError && this.#isLost(failure))) throw failure;
      throw new SessionLostError(failure, failure.answer);
    }
  }

  /** A session is also lost if the server was replaced by one that speaks another revision. */
  #isLost(failure: McpServerError): boolean {
    const { status, code } = failure.answer;
    const { streamable } = this.connected;
    if (status === 404) return !streamable || streamable.sessionId !== undefined;
    // The specification says 404 for a session that has ended, but many servers say 400.
    return (
      code === UNSUPPORTED_REVISION || (status === 400 && /session|initializ|protocol.?version/i.test(failure.message))
    );
  }

  /** Opens the server's notification stream. It closes once every caller has called the returned function. */
  #listen(): () => void {
    const listening = (this.#listening ??= { users: 0, stream: new AbortController() });
    if (listening.users++ === 0) {
      const { client, streamable } = this.connected;
      const { signal } = listening.stream;
      const opening = this.#isStateless
        ? client.listen({ toolsListChanged: true }, { signal })
        : streamable?.send([], { resumptionToken: NOTIFICATION_STREAM, requestSignal: signal });
      // A server need not offer one.
      opening?.catch(() => undefined);
    }
    return (): void => {
      if (--listening.users > 0) return;
      this.#listening = undefined;
      listening.stream.abort();
    };
  }
}
