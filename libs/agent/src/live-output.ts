// Streams a model's thinking and text to the feed, as far as the hooks on them allow.
//
// What is shown here is only a head start. Once the hooks have decided, the loop shows the rest with `showRest`, or
// takes it all back if they made something else of it.

import type { TextStream } from '#hooks';
import type { RunHost } from './host.js';

export type OutputKind = 'thinking' | 'text';
export type ShownOutput = Record<OutputKind, string>;

/** One call's output. A retry needs a new one. */
export class LiveOutput {
  readonly shown: ShownOutput = { thinking: '', text: '' };
  private streams?: Record<OutputKind, TextStream | undefined>;
  /** Set once a stream has had to pause at its end. Later output waits behind it. */
  private waiting?: Promise<void>;
  private hooksAtStart?: number;
  private isDiscarded = false;

  constructor(
    private readonly host: RunHost,
    private readonly showsText: boolean,
  ) {}

  write(kind: OutputKind, chunk: string): void {
    // Opened at the first output, so that they go by the hooks of that moment.
    const streams = (this.streams ??= this.openStreams());
    if (this.hooksAtStart !== this.host.outputHooksVersion()) this.discard();
    if (this.isDiscarded) return;
    // The last words of the thinking must come before the text.
    if (kind === 'text' && streams.thinking?.changes) this.endStream('thinking');
    const stream = streams[kind];
    if (stream) this.inOrder(() => this.show(kind, stream.push(chunk)));
  }

  /** Shows the tails that were held back. Not for an answer that was cut short, which may end in half of a secret. */
  async finish(): Promise<void> {
    if (this.hooksAtStart !== this.host.outputHooksVersion()) return this.discard();
    this.endStream('thinking');
    this.endStream('text');
    await this.waiting;
  }

  /** Shows nothing more. With a reason, it also takes back what was shown. */
  discard(reason?: string): void {
    this.isDiscarded = true;
    if (reason !== undefined && (this.shown.thinking || this.shown.text)) this.host.emit({ type: 'reset', reason });
  }

  /** Until the call ends, nobody knows whether its text is the answer, or comes before a tool call and is a thought. */
  private openStreams(): Record<OutputKind, TextStream | undefined> {
    this.hooksAtStart = this.host.outputHooksVersion();
    const thinking = this.host.openStream('agent.think');
    const asAnswer = thinking && this.showsText ? this.host.openStream('message.send') : undefined;
    const asThought = asAnswer && this.host.openStream('agent.think');
    return { thinking, text: asAnswer && asThought && passingBoth(asAnswer, asThought) };
  }

  private endStream(kind: OutputKind): void {
    const { streams } = this;
    const stream = streams?.[kind];
    if (!stream) return;
    streams[kind] = undefined;
    this.inOrder(() => {
      const rest = stream.end();
      return typeof rest === 'string' ? this.show(kind, rest) : rest.then((text) => this.show(kind, text));
    });
  }

  private inOrder(step: () => void | Promise<void>): void {
    this.waiting = this.waiting?.then(step) ?? step() ?? undefined;
    // `finish` reports a failure, but is not called for every answer.
    this.waiting?.catch(() => {});
  }

  private show(kind: OutputKind, text: string): void {
    if (text === '' || this.isDiscarded) return;
    this.shown[kind] += text;
    this.host.emit({ type: kind, text });
  }
}

/**
 * Releases only what both streams would let be seen. If both redact, that is the start on which they agree: run one
 * after the other, the first could break up a match of the second and so reveal part of it.
 */
function passingBoth(first: TextStream, second: TextStream): TextStream {
  if (!first.changes || !second.changes) return first.changes ? first : second;
  let [left, right] = ['', ''];
  let hasDiverged = false;
  const release = (moreLeft: string, moreRight: string): string => {
    if (hasDiverged) return '';
    left += moreLeft;
    right += moreRight;
    if (left === '' || right === '') return '';
    let length = 0;
    for (const character of left) {
      if (!right.startsWith(character, length)) break;
      length += character.length;
    }
    const agreed = left.slice(0, length);
    [left, right] = [left.slice(length), right.slice(length)];
    hasDiverged = left !== '' && right !== '';
    return agreed;
  };
  return {
    changes: true,
    push: (chunk) => release(first.push(chunk), second.push(chunk)),
    end: async () => release(await first.end(), await second.end()),
  };
}

/** Brings the feed from `shown` to `wanted`. It takes a reset unless `shown` is how that starts. */
export function showRest(host: RunHost, kind: OutputKind, shown: string, wanted: string): void {
  const goesOn = wanted.startsWith(shown);
  if (!goesOn) host.emit({ type: 'reset', reason: `a hook changed the ${kind === 'text' ? 'answer' : 'thinking'}` });
  const text = goesOn ? wanted.slice(shown.length) : wanted;
  if (text) host.emit({ type: kind, text });
}
