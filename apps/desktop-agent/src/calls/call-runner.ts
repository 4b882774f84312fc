import {
  type CallFrame,
  DEVICE_LIMITS,
  errorMessage,
  parseShape,
  type ResultError,
  type ResultFrame,
} from '#contracts';
import type { Machine } from '../machine.js';
import { type DeviceTool, type Result, ToolFailure } from '../tools/tool.js';
import { truncateResult, truncateText } from '../truncate.js';
import { timeoutOf } from './available-tools.js';

const MAX_SEEN_CALLS = 10_000;
const MAX_MESSAGE = 4000;

interface Running {
  runId: string;
  stop: AbortController;
  /** Settles when the tool has really finished, which may be after the call was answered. */
  settled: Promise<unknown>;
}

/** Runs the gateway's calls, each at most once. */
export class CallRunner {
  tools: readonly DeviceTool[] = [];
  isPaused = false;
  private readonly running = new Map<string, Running>();
  /** The ids of past calls, oldest first. They are kept across reconnections. */
  private readonly seen = new Set<string>();

  constructor(private readonly machine: Machine) {}

  /** A call that is repeated while it runs is ignored, because the first one's result answers both. */
  isRunning(callId: string): boolean {
    return this.running.get(callId)?.stop.signal.aborted === false;
  }

  async run(call: CallFrame): Promise<ResultFrame> {
    try {
      return { callId: call.callId, ...truncateResult(await this.start(call)) };
    } catch (error) {
      const kind: ResultError['kind'] = error instanceof ToolFailure ? error.kind : 'other';
      return { callId: call.callId, error: { kind, message: truncateText(errorMessage(error), MAX_MESSAGE) } };
    }
  }

  cancel(callId: string): void {
    this.remember(callId);
    this.running.get(callId)?.stop.abort(new ToolFailure('other', 'the call was cancelled'));
  }

  /** Aborts the calls of one run, or all calls. Resolves when their tools have finished. */
  async abort(failure: ToolFailure, runId?: string): Promise<void> {
    const calls = [...this.running.values()].filter((call) => runId === undefined || call.runId === runId);
    for (const { stop } of calls) stop.abort(failure);
    await Promise.all(calls.map(({ settled }) => settled));
  }

  private start(call: CallFrame): Promise<Result> {
    const { callId, runId } = call;
    const { tool, input } = this.admit(call);
    const stop = new AbortController();
    const { signal } = stop;
    const timeoutMs = Math.min(call.timeoutMs, timeoutOf(tool));
    const timeout = (): void =>
      stop.abort(new ToolFailure('timeout', `${tool.name} was stopped after ${timeoutMs} ms`));
    const timer = setTimeout(timeout, timeoutMs);
    return new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      const work = async (): Promise<Result> => tool.run(input, { machine: this.machine, runId, signal });
      const settled = work()
        .finally(() => {
          clearTimeout(timer);
          this.running.delete(callId);
        })
        .then(resolve, reject);
      this.running.set(callId, { runId, stop, settled });
    });
  }

  private admit(call: CallFrame): { tool: DeviceTool; input: object } {
    if (this.seen.has(call.callId)) throw new ToolFailure('refused', 'this call came before, and is not run again');
    this.remember(call.callId);
    if (this.isPaused) throw new ToolFailure('refused', 'the user has paused this device');
    const tool = this.tools.find(({ name }) => name === call.tool);
    if (!tool) throw new ToolFailure('refused', `${call.tool} is not allowed on this device`);
    if (this.running.size >= DEVICE_LIMITS.callsAtOnce) {
      throw new ToolFailure('busy', `this device runs at most ${DEVICE_LIMITS.callsAtOnce} calls at once`);
    }
    try {
      return { tool, input: parseShape(tool.input, call.input) };
    } catch (error) {
      throw new ToolFailure('invalid_input', errorMessage(error));
    }
  }

  private remember(callId: string): void {
    this.seen.add(callId);
    if (this.seen.size > MAX_SEEN_CALLS) this.seen.delete(this.seen.values().next().value!);
  }
}
