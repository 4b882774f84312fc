import { createParser } from 'eventsource-parser';
import type { BodyReader } from '#egress';
import { type AnswerHost, type AnswerReader, AnswerRelay, type Frame, UpstreamFailure } from '#proxy';
import { type ClientResponse, encodeSse } from '../client-response.js';

/** Joins an AnswerRelay to the bytes that come from the provider and go to the client. */
export class RelayedAnswer {
  readonly relay: AnswerRelay;
  /** It drops a byte-order mark. */
  private readonly decoder = new TextDecoder();
  private readonly parser = createParser({
    onEvent: (frame): void => void (frame.data !== '' && this.incoming.push(frame)),
    onComment: (): void => {},
  });
  private incoming: Frame[] = [];
  private outgoing = '';
  private working: Promise<void> = Promise.resolve();
  private isWorking = false;
  /** Why the relay has stopped. */
  private failure?: { error: unknown };

  constructor(
    reader: AnswerReader,
    host: Omit<AnswerHost, 'send'>,
    private readonly response: ClientResponse,
    private readonly stopProvider: () => void,
  ) {
    const isStreamed = response.isStream;
    const send = (frame: Frame): void => void (this.outgoing += isStreamed ? encodeSse(frame) : frame.data);
    this.relay = new AnswerRelay(reader, { ...host, send }, isStreamed);
  }

  /** For a stream. Frames that arrive together go out in one write. The provider waits only while the relay is behind. */
  readonly read: BodyReader = (chunk) => {
    const isQueued = this.incoming.length > 0;
    this.parser.feed(this.decoder.decode(chunk, { stream: true }));
    if (!isQueued && this.incoming.length > 0) this.queueWork();
    return this.isWorking ? this.working : undefined;
  };

  /** Throws what stopped the relay, which is the cause if the call was aborted. */
  async settle(): Promise<void> {
    await this.working;
    if (this.failure) throw this.failure.error;
  }

  /** Takes the rest of the provider's body, which is all of it unless that came through `read`. */
  async end(body: Buffer): Promise<void> {
    await this.settle();
    const text = this.decoder.decode(body);
    if (!this.response.isStream) return this.relay.take({ data: text });
    // Some servers leave out the blank line after their last event.
    this.parser.feed(`${text}\n\n`);
    this.queueWork();
    await this.settle();
    if (this.relay.isUnfinished) throw new UpstreamFailure("the model's stream ended before its answer did");
  }

  /** What the relay has released and the client has not got yet. */
  takeOutgoing(): string {
    const text = this.outgoing;
    this.outgoing = '';
    return text;
  }

  private queueWork(): void {
    this.working = this.working.then(async () => {
      const frames = this.incoming;
      this.incoming = [];
      if (this.failure) return;
      this.isWorking = true;
      try {
        for (const frame of frames) await this.relay.take(frame);
        if (this.outgoing) await this.response.write(this.takeOutgoing());
      } catch (error) {
        this.failure = { error };
        this.stopProvider();
      }
      this.isWorking = false;
    });
  }
}
