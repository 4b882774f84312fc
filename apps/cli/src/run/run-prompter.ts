import { createInterface, type Interface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Json, errorMessage, oneLine } from '#contracts';
import { CommandError, EXIT } from '#contracts/command';
import { approvalSubject, escapeInvisible, visibleName } from '#contracts/display';
import type { Schemas } from '#sdk';
import { type ReconnectPolicy, retryDuringOutage } from '#sdk/http';
import { type ApiClient, hasStatus } from '../api/api-client.js';
import { formatRunPlan } from './run-view.js';
import type { Screen } from './screen.js';

const UNTIL_AVAILABLE: ReconnectPolicy = {
  backoff: { firstMs: 1000, maxMs: 1000 },
  giveUpMs: Infinity,
  isRetryable: (error) => error instanceof CommandError && error.exitCode === EXIT.unavailable,
};

/**
 * Asks the user to decide the approval or confirm the plan that a run waits for. Someone else may decide first, as in
 * the dashboard, so a prompt does not block the run's stream and can be withdrawn.
 */
export class RunPrompter {
  private readonly reader: YesNoReader;
  private current?: AbortController;
  private isAsking = false;
  private mayApprove = true;

  constructor(
    private readonly api: ApiClient,
    private readonly runId: string,
    private readonly screen: Screen,
    private readonly showsPlan: boolean,
  ) {
    this.reader = new YesNoReader(screen);
  }

  /** Without an `approvalId`, the run waits for its plan to be confirmed. */
  prompt(approvalId?: string): void {
    const { signal } = (this.current = new AbortController());
    const route = approvalId ? `/v1/approvals/${approvalId}/decision` : `/v1/runs/${this.runId}/plan`;
    const explainWait = (why: string): void => {
      const how = `POST ${this.api.url}${route} with ${approvalId ? '{"approve":true}' : '{}'}`;
      this.screen.note(`${why}. The run waits until a key with the scope "approve" sends ${how}. Ctrl-C cancels it.`);
    };
    (approvalId ? this.askForApproval(approvalId, route, signal) : this.askToConfirmPlan(route, signal))
      .then((why) => why && explainWait(why))
      .catch((error: unknown) => {
        // A 409 is shown even after the prompt was withdrawn, since the decision that won is what withdrew it.
        if (hasStatus(error, 409)) this.screen.note(`Too late: ${errorMessage(error)}`);
        else if (!signal.aborted) explainWait(errorMessage(error));
      });
  }

  /** Call this when the run has moved on. */
  withdraw(): void {
    if (this.isAsking) this.screen.note('This was settled elsewhere, and needs no answer.');
    this.isAsking = false;
    this.current?.abort();
    this.current = undefined;
  }

  close(): void {
    this.isAsking = false;
    this.withdraw();
    this.reader.close();
  }

  /** If the approval cannot be decided from this terminal, returns the reason. */
  private async askForApproval(id: string, route: string, signal: AbortSignal): Promise<string | void> {
    const approval = await this.call(signal, 'GET', `/v1/approvals/${id}`);
    if (approval.get('status')?.value !== 'pending') return;
    const { eventType, question } = approval.value as { eventType: string; question: string | null };
    this.screen.note(`Approval needed for ${eventType}${question ? `: ${oneLine(escapeInvisible(question))}` : ''}`);
    // Never shortened: nobody should approve what they could not read.
    this.screen.note(`  ${formatApprovalSubject(eventType, approval.get('event')?.get('data') ?? Json.NULL)}`);
    if (this.mayApprove) {
      const reply = await this.ask('Approve?', signal);
      if (!reply) return 'There is no input to read an answer from';
      try {
        return void (await this.call(signal, 'POST', route, { approve: reply.yes, reason: reply.reason }));
      } catch (error) {
        if (!hasStatus(error, 403)) throw error;
        this.mayApprove = false;
      }
    }
    return 'This key may not approve';
  }

  private async askToConfirmPlan(route: string, signal: AbortSignal): Promise<string | void> {
    if (this.showsPlan) {
      const run = await this.call(signal, 'GET', `/v1/runs/${this.runId}`);
      this.screen.note(formatRunPlan(run.get('plan')?.value as Schemas['RunPlan']));
    }
    const reply = await this.ask('Follow this plan?', signal);
    if (!reply) return 'There is no input to read an answer from';
    await this.call(signal, 'POST', reply.yes ? route : `/v1/runs/${this.runId}/cancel`, reply.yes ? {} : undefined);
  }

  private async ask(question: string, signal: AbortSignal): Promise<YesNoAnswer | undefined> {
    this.isAsking = true;
    const reply = await this.reader.ask(question, signal);
    this.isAsking = false;
    return reply;
  }

  /** Retries while the server is unavailable, so that a restart does not lose the user's answer. */
  private async call(signal: AbortSignal, method: string, path: string, body?: object): Promise<Json> {
    const answer = await retryDuringOutage(UNTIL_AVAILABLE, () => this.api.call(method, path, { body }), signal);
    signal.throwIfAborted();
    return answer;
  }
}

function formatApprovalSubject(eventType: string, data: Json): string {
  const { toolName, isInput, content } = approvalSubject(eventType, data);
  return `${isInput && toolName !== null ? `${visibleName(toolName)} ` : ''}${escapeInvisible(content.minified())}`;
}

/** Long enough to read whatever was typed ahead. */
const TYPED_AHEAD_MS = 50;

interface YesNoAnswer {
  yes: boolean;
  /** What followed the yes or no. */
  reason?: string;
}

export function parseYesNo(line: string): YesNoAnswer | undefined {
  const [, word, reason] = /^(y|yes|n|no)(?:[\s,.:!]+(.*))?$/is.exec(line.normalize('NFKC').trim()) ?? [];
  return word ? { yes: /^y/i.test(word), reason: reason || undefined } : undefined;
}

/** Asks yes-or-no questions. It reads standard input only while a question is open. */
class YesNoReader {
  private reader?: Interface;
  private readonly lines: string[] = [];
  private ended = false;
  private wake?: () => void;

  constructor(private readonly screen: Screen) {}

  /** Undefined when there is no more input. Rejects when the signal aborts. */
  async ask(question: string, signal: AbortSignal): Promise<YesNoAnswer | undefined> {
    const reader = (this.reader ??= this.open());
    if (!this.ended) reader.resume();
    const { isTTY } = process.stdin;
    try {
      // What was typed before the question was shown is no answer to it.
      if (isTTY) await sleep(TYPED_AHEAD_MS, undefined, { signal }).then(() => this.lines.splice(0));
      for (;;) {
        this.screen.prompt(`${question} [y/n] `);
        const line = await this.nextLine(signal);
        if (line === undefined) return undefined;
        if (isTTY) this.screen.lineWasEnded();
        const reply = parseYesNo(line);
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
    // `terminal: false` leaves line editing and Ctrl-C to the terminal itself.
    return createInterface({ input: process.stdin, terminal: false })
      .on('line', (line) => {
        this.lines.push(line);
        this.wake?.();
      })
      .on('close', end)
      .on('error', end);
  }

  private async nextLine(signal: AbortSignal): Promise<string | undefined> {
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
