import type { FastifyReply } from 'fastify';
import { Json, mcpLine } from '#contracts';
import { ClientResponse, encodeSse } from '../client-response.js';

/**
 * The answer to one HTTP request of an MCP client. It takes the form of the server's, JSON or a stream, unless a wait for
 * a person has had to begin it sooner.
 */
export class Downstream {
  /** The responses for a body of JSON, or for a stream that has yet to begin. */
  readonly #held: Json[] = [];

  readonly response: ClientResponse;
  private readonly acceptsStream: boolean;

  constructor(private readonly reply: FastifyReply) {
    this.response = new ClientResponse(reply, false);
    this.acceptsStream = /text\/event-stream/i.test(reply.request.headers.accept ?? '');
  }

  get isStreaming(): boolean {
    return this.response.hasBegun && this.response.isStream;
  }

  keepAlive(): void {
    if (!this.response.hasBegun) [this.response.isStream, this.response.status] = [this.acceptsStream, 200];
    this.response.keepAlive();
  }

  /** Does nothing if a body of JSON has begun. */
  async beginStream(): Promise<void> {
    if (!this.response.hasBegun) {
      [this.response.isStream, this.response.status] = [true, 200];
      this.response.keepAlive();
      await this.response.write('');
    }
    await this.#flush();
  }

  /** For a notification of Hookline's own, which only a stream can carry. */
  async report(message: Json): Promise<void> {
    if (!this.acceptsStream) return;
    await this.beginStream();
    await this.send(message);
  }

  async send(message: Json, eventId?: string): Promise<void> {
    if (!this.isStreaming) return void (message.get('method') || this.#held.push(message));
    await this.#flush();
    await this.response.write(encodeSse({ event: 'message', id: eventId, data: mcpLine(message) }));
  }

  /** For the parts of a stream that are no message. */
  async write(text: string): Promise<void> {
    if (this.isStreaming) await this.response.write(text);
  }

  async end(isBatch: boolean): Promise<void> {
    const { response } = this;
    if (this.isStreaming) {
      await this.#flush();
      return response.end();
    }
    const [first] = this.#held;
    if (!first && !response.hasBegun) return void this.reply.code(response.status).headers(response.headers).send();
    const isAccepted = response.status < 300;
    response.isStream = false;
    if (first && isAccepted) response.status = 200;
    response.end(isBatch && isAccepted && first ? Json.of(this.#held).text : first?.text);
  }

  async #flush(): Promise<void> {
    if (this.isStreaming) for (const message of this.#held.splice(0)) await this.send(message);
  }
}
