import { createParser } from 'eventsource-parser';
import { type Connection, connectionHeaders, Problem } from '#contracts';
import { type BodyReader, type Egress, type EgressResponse, parseTarget } from '#egress';
import type { FairShareLimiter } from '#platform';
import { tryLater } from '../../infra/index.js';

/** Smaller messages are bounded well enough by the number of open requests. */
const COUNTED_BYTES = 64 * 1024;
const JSON_LINE = /^\{[^\n]*\}\r?\n/;

export interface UpstreamRequest {
  method: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** An event of a stream, or a change of the time after which to open it again. */
export type StreamItem = { event?: string; id?: string; data: string } | { retryMs: number };

export type AnswerHead = Pick<EgressResponse, 'status' | 'headers'>;

/** These are called one after another, and a slow one slows the server down. */
export interface AnswerReader {
  /** Some servers stream their notifications as lines of JSON, and call that JSON. Each such line is then an item. */
  readonly takesLines: boolean;
  onHead(head: AnswerHead, isStream: boolean): Promise<void> | void;
  onItem(item: StreamItem): Promise<void>;
  /** For an answer that is no stream. */
  onBody(body: string, head: AnswerHead): Promise<void>;
}

export interface UpstreamLimits {
  messageBytes: number;
  /** The memory for large messages that are on their way, shared by all tenants. */
  memory: FairShareLimiter;
}

/** A connection's MCP server, reached through the egress guard. */
export class Upstream {
  constructor(
    private readonly egress: Egress,
    private readonly tenantId: string,
    private readonly connection: Connection,
    private readonly limits: UpstreamLimits,
  ) {}

  /** Resolves when the reader has had the whole answer. Throws an EgressError, a Problem or what the reader threw. */
  async send({ method, headers, body, timeoutMs, signal }: UpstreamRequest, reader?: AnswerReader): Promise<void> {
    const answer = new Answer(this.tenantId, this.limits, reader);
    const { messageBytes } = this.limits;
    let take: BodyReader | undefined;
    let abort: (() => void) | undefined;
    let unread = 0;
    let steps = Promise.resolve();
    const inTurn = (step: () => Promise<void> | void): Promise<void> => {
      steps = steps.then(step);
      return steps.catch(() => abort?.());
    };
    const stop = (): void => abort?.();
    signal?.throwIfAborted();
    signal?.addEventListener('abort', stop);
    try {
      const response = await this.egress.request({
        target: parseTarget(this.connection.baseUrl as string),
        method,
        headers: { 'user-agent': 'Hookline', ...headers, ...connectionHeaders(this.connection) },
        body,
        timeoutMs,
        // A stream has no limit but that on each message, which `Answer` keeps.
        get maxBytes(): number {
          return take ? Infinity : messageBytes;
        },
        onStart: (given): void => void (abort = given),
        streamBody: (status, given): BodyReader => {
          void inTurn(() => answer.begin({ status, headers: given }));
          return (take = (chunk): Promise<void> | undefined => {
            unread += chunk.length;
            const taken = inTurn(() => answer.take(chunk).then(() => void (unread -= chunk.length)));
            // A small answer is read to its end at once, which frees the connection while its result waits for a person.
            return unread > COUNTED_BYTES ? taken : undefined;
          });
        },
      });
      await steps;
      // A compressed answer comes whole.
      if (!take) {
        if (response.truncated) throw tooLarge(messageBytes);
        await answer.begin(response);
        await answer.take(response.body);
      }
      await answer.end();
    } catch (error) {
      // What arrived before the failure still counts, and a reader's own error is the cause of the abort.
      await steps;
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      answer.release();
    }
  }
}

/** Splits an answer's bytes into messages, and holds each to the limits. */
class Answer {
  #head!: AnswerHead;
  #feed?: (text: string) => void;
  readonly #decoder = new TextDecoder();
  readonly #items: StreamItem[] = [];
  #body = '';
  #size = 0;
  #counted = 0;

  constructor(
    private readonly tenantId: string,
    private readonly limits: UpstreamLimits,
    private readonly reader?: AnswerReader,
  ) {}

  begin(head: AnswerHead): Promise<void> | void {
    this.#head = head;
    const isStream = head.status === 200 && /^text\/event-stream/i.test(String(head.headers['content-type']));
    if (isStream) {
      const parser = createParser({
        onEvent: (event) => this.#items.push(event),
        onRetry: (retryMs) => this.#items.push({ retryMs }),
        // A quiet stream's keep-alives would add up to a message that is too large.
        onComment: (comment) => (this.#size = Math.max(0, this.#size - comment.length - 3)),
      });
      this.#feed = (text): void => parser.feed(text);
    }
    return this.reader?.onHead(head, isStream);
  }

  async take(chunk: Buffer): Promise<void> {
    const text = this.#decoder.decode(chunk, { stream: true });
    const sizeBefore = this.#size;
    this.#size += chunk.length;
    if (this.#feed) this.#feed(text);
    else this.#body += text;
    if (!this.#feed && this.reader?.takesLines && this.#head.status === 200 && text.includes('\n')) this.#takeLines();
    // A chunk that ends a message may hold others too.
    this.#count(this.#items.length > 0 ? sizeBefore : this.#size);
    const items = this.#items.splice(0);
    for (const item of items) await this.reader?.onItem(item);
    if (items.some((item) => 'data' in item)) this.release();
  }

  async end(): Promise<void> {
    if (!this.#feed) await this.reader?.onBody(this.#body + this.#decoder.decode(), this.#head);
  }

  release(): void {
    if (this.#counted > 0) this.limits.memory.release(this.tenantId, this.#counted);
    [this.#size, this.#counted] = [0, 0];
  }

  #takeLines(): void {
    for (let line; (line = JSON_LINE.exec(this.#body)?.[0]); this.#body = this.#body.slice(line.length))
      this.#items.push({ data: line });
  }

  #count(size: number): void {
    const { messageBytes, memory } = this.limits;
    if (size > messageBytes) throw tooLarge(messageBytes);
    if (size <= COUNTED_BYTES || size <= this.#counted) return;
    // A tenant's only large message always has room.
    if (memory.available(this.tenantId) === 0 && memory.heldBy(this.tenantId) > this.#counted)
      throw tryLater("too many of this tenant's large answers are on their way; try again shortly");
    memory.take(this.tenantId, size - this.#counted);
    this.#counted = size;
  }
}

export function tooLarge(limit: number): Problem {
  return new Problem('too_large', `the server's message is larger than ${limit} bytes`);
}
