import { createInterface, type Interface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Screen } from './screen.js';

/** Long enough to read what the terminal has stored up. */
const TYPED_AHEAD_MS = 50;

export interface Reply {
  yes: boolean;
  /** What followed the yes or no. */
  reason?: string;
}

export function replyOf(line: string): Reply | undefined {
  const [, word, reason] = /^(y|yes|n|no)(?:[\s,.:!]+(.*))?$/is.exec(line.normalize('NFKC').trim()) ?? [];
  return word ? { yes: /^y/i.test(word), reason: reason || undefined } : undefined;
}

/** Standard input, read only while a question is open. */
export class Keyboard {
  private reader?: Interface;
  private readonly lines: string[] = [];
  private ended = false;
  private wake?: () => void;

  constructor(private readonly screen: Screen) {}

  /** Undefined when there is no more input. Rejects when the signal aborts. */
  async ask(question: string, signal: AbortSignal): Promise<Reply | undefined> {
    const reader = (this.reader ??= this.open());
    if (!this.ended) reader.resume();
    const { isTTY } = process.stdin;
    try {
      // What was typed before the question was shown is no answer to it.
      if (isTTY) await sleep(TYPED_AHEAD_MS, undefined, { signal }).then(() => this.lines.splice(0));
      for (;;) {
        this.screen.prompt(`${question} [y/n] `);
        const line = await this.line(signal);
        if (line === undefined) return undefined;
        if (isTTY) this.screen.lineWasEnded();
        const reply = replyOf(line);
        if (reply) return reply;
      }
    } finally {
      if (!this.ended) reader.pause();
    }
  }

  close(): void {
    if (!this.reader) return;
    this.reader.close();
    process.stdin.destroy();
  }

  private open(): Interface {
    const end = (): void => {
      this.ended = true;
      this.wake?.();
    };
    // The terminal keeps its own line editing, and with it Ctrl-C.
    return createInterface({ input: process.stdin, terminal: false })
      .on('line', (line) => {
        this.lines.push(line);
        this.wake?.();
      })
      .on('close', end)
      .on('error', end);
  }

  private async line(signal: AbortSignal): Promise<string | undefined> {
    signal.throwIfAborted();
    if (this.lines.length === 0 && !this.ended) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        signal.addEventListener('abort', () => resolve(), { once: true });
      });
    }
    signal.throwIfAborted();
    return this.lines.shift();
  }
}
