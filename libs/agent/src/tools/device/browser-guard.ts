import { Json } from '#contracts';
import type { Host, Ruling } from '../../host.js';
import type { ToolCallSummary } from '../../progress.js';
import { cutText } from '../../prompt.js';
import { blockedBecause, raiseAndDecide } from '../../steps.js';
import { ToolError, type ToolErrorKind } from '../tool-error.js';

/** Other error kinds say nothing about the browser's health, so they neither count nor reset the count. */
const FAILURES: readonly ToolErrorKind[] = ['timeout', 'busy', 'other'];
const MAX_CAUSE_LENGTH = 500;

/** Decides whether a run may use its browser, from stored steps alone, so that a resumed run decides the same. */
export class BrowserGuard {
  /** Parallel calls share one `sandbox.create` event. */
  private opening?: Promise<Ruling>;

  constructor(
    private readonly host: Host,
    private readonly device: { deviceId: string; deviceName: string },
    private readonly toolNames: readonly string[],
  ) {}

  async check(): Promise<ToolError | undefined> {
    const causes = this.failuresInARow()?.map(({ name, output }) => `${name}: ${cutText(output, MAX_CAUSE_LENGTH)}`);
    if (causes) {
      const advice = 'Go on without it, and tell the user why';
      return new ToolError(
        'refused',
        `this run has stopped using the browser, which failed twice in a row (${causes.join('; ')}). ${advice}`,
      );
    }
    this.opening ??= raiseAndDecide(
      this.host,
      'sandbox',
      'sandbox.create',
      Json.of({ kind: 'browser', ...this.device }),
    );
    const decision = await this.opening;
    return decision.verdict === 'block'
      ? new ToolError('blocked', blockedBecause("this run's browser", decision))
      : undefined;
  }

  private failuresInARow(): ToolCallSummary[] | undefined {
    const calls = this.host.progress.toolCalls.filter(
      ({ name, error }) => this.toolNames.includes(name) && (error === null || FAILURES.includes(error)),
    );
    const first = calls.findIndex(({ error }, index) => error && calls[index + 1]?.error);
    return first < 0 ? undefined : calls.slice(first, first + 2);
  }
}
