import { Json, newId } from '#contracts';
import { type OpenSocket, relayError } from '../../infra/index.js';

const TAG = 'echo';

/** Pairs the calls sent over one socket with their answers, which repeat the call's tag. */
export class FrameExchange {
  private readonly waiting = new Map<unknown, (answer: string) => void>();

  constructor(private readonly socket: OpenSocket) {}

  call(frame: string, signal: AbortSignal): Promise<string> {
    const tag = newId('call');
    return new Promise((resolve, reject) => {
      if (!this.socket.send(Json.trusted(frame).with(TAG, Json.of(tag)).text))
        return reject(relayError('offline', false));
      this.waiting.set(tag, resolve);
      signal.addEventListener('abort', () => {
        this.waiting.delete(tag);
        reject(relayError('cancelled', true));
      });
    });
  }

  /** Whether the frame is an answer, awaited or late. */
  settle(frame: Json): boolean {
    const tag = frame.get(TAG)?.value;
    this.waiting.get(tag)?.(frame.text);
    this.waiting.delete(tag);
    return typeof tag === 'string';
  }
}
