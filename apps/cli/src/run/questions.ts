import type { Plan } from '#agent';
import { Json, messageOf, oneLine } from '#contracts';
import { approvalSubject, visible, visibleName } from '#contracts/display';
import { type ReconnectPolicy, retryDuringOutage } from '#sdk/http';
import { type Api, refusedWith } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { Keyboard, type Reply } from './keyboard.js';
import type { Screen } from './screen.js';
import { planText } from './view.js';

const UNTIL_AVAILABLE: ReconnectPolicy = {
  backoff: { firstMs: 1000, maxMs: 1000 },
  giveUpMs: Infinity,
  isRetryable: (error) => error instanceof Failure && error.exitCode === EXIT.unavailable,
};

/** Puts a waiting run's question to the person. Someone else may answer it first, so the stream goes on meanwhile. */
export class Questions {
  private readonly keyboard: Keyboard;
  private current?: AbortController;
  private isAsking = false;
  private mayApprove = true;

  constructor(
    private readonly api: Api,
    private readonly runId: string,
    private readonly screen: Screen,
    private readonly showsPlan: boolean,
  ) {
    this.keyboard = new Keyboard(screen);
  }

  /** With no approval, it is the plan that waits. */
  open(approvalId?: string): void {
    const { signal } = (this.current = new AbortController());
    const route = approvalId ? `/v1/approvals/${approvalId}/decision` : `/v1/runs/${this.runId}/plan`;
    const leave = (why: string): void => {
      const how = `POST ${this.api.url}${route} with ${approvalId ? '{"approve":true}' : '{}'}`;
      this.screen.note(`${why}. The run waits until a key with the scope "approve" sends ${how}. Ctrl-C cancels it.`);
    };
    (approvalId ? this.approve(approvalId, route, signal) : this.confirm(route, signal))
      .then((why) => why && leave(why))
      .catch((error: unknown) => {
        // Said even if the run has moved on, which is just what the decision that won makes it do.
        if (refusedWith(error, 409)) this.screen.note(`Too late: ${messageOf(error)}`);
        else if (!signal.aborted) leave(messageOf(error));
      });
  }

  /** The run has moved on. */
  withdraw(): void {
    if (this.isAsking) this.screen.note('This was settled elsewhere, and needs no answer.');
    this.isAsking = false;
    this.current?.abort();
    this.current = undefined;
  }

  close(): void {
    this.isAsking = false;
    this.withdraw();
    this.keyboard.close();
  }

  /** Gives the reason why it could not be decided here, if there is one. */
  private async approve(id: string, route: string, signal: AbortSignal): Promise<string | void> {
    const approval = await this.call(signal, 'GET', `/v1/approvals/${id}`);
    if (approval.get('status')?.value !== 'pending') return;
    const { eventType, question } = approval.value as { eventType: string; question: string | null };
    this.screen.note(`Approval needed for ${eventType}${question ? `: ${oneLine(visible(question))}` : ''}`);
    // Whole, however long: nobody should approve what they could not read.
    this.screen.note(`  ${subjectOf(eventType, approval.get('event')?.get('data') ?? Json.NULL)}`);
    if (this.mayApprove) {
      const reply = await this.ask('Approve?', signal);
      if (!reply) return 'There is no input to read an answer from';
      try {
        return void (await this.call(signal, 'POST', route, { approve: reply.yes, reason: reply.reason }));
      } catch (error) {
        if (!refusedWith(error, 403)) throw error;
        this.mayApprove = false;
      }
    }
    return 'This key may not approve';
  }

  private async confirm(route: string, signal: AbortSignal): Promise<string | void> {
    if (this.showsPlan) {
      const run = await this.call(signal, 'GET', `/v1/runs/${this.runId}`);
      this.screen.note(planText(run.get('plan')?.value as Plan));
    }
    const reply = await this.ask('Follow this plan?', signal);
    if (!reply) return 'There is no input to read an answer from';
    await this.call(signal, 'POST', reply.yes ? route : `/v1/runs/${this.runId}/cancel`, reply.yes ? {} : undefined);
  }

  private async ask(question: string, signal: AbortSignal): Promise<Reply | undefined> {
    this.isAsking = true;
    const reply = await this.keyboard.ask(question, signal);
    this.isAsking = false;
    return reply;
  }

  /** An answer is not lost to an api that is restarting. */
  private async call(signal: AbortSignal, method: string, path: string, body?: object): Promise<Json> {
    const answer = await retryDuringOutage(UNTIL_AVAILABLE, () => this.api.call(method, path, { body }), signal);
    signal.throwIfAborted();
    return answer;
  }
}

function subjectOf(eventType: string, data: Json): string {
  const { toolName, isInput, content } = approvalSubject(eventType, data);
  return `${isInput && toolName !== null ? `${visibleName(toolName)} ` : ''}${visible(content.minified())}`;
}
