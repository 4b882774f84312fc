import { setMaxListeners } from 'node:events';
import { HookFailure } from '../outcome.js';
import type { TaskResult, ScriptTask } from './protocol.js';

export interface ScriptRequest extends Omit<ScriptTask, 'tenantId' | 'input'> {
  /** The event as JSON. Unset: only load the module and look for its default export. */
  input?: Buffer;
  /** The subject of each error message, such as "the script". */
  name: string;
  signal?: AbortSignal;
}

export interface ScriptResult {
  /** JSON, if the script has not tampered with its realm: check it. */
  output: string;
  logs: string[];
}

/** The script never started, so the failure says nothing about its code. */
export class SandboxBusy extends HookFailure {}

/** One call of a script. Its result settles by the deadline, even if its thread hangs. */
export class ScriptCall {
  readonly source: string;
  readonly result: Promise<ScriptResult>;
  logs: string[] = [];
  ended = false;
  private started = false;
  private readonly deadline: number;
  private readonly timer: NodeJS.Timeout;
  private resolve!: (result: ScriptResult) => void;
  private reject!: (error: Error) => void;
  private readonly onAbort = (): void => this.end({ error: 'was cut off' });

  constructor(
    readonly tenantId: string,
    private readonly request: ScriptRequest,
    private readonly onEnd: (call: ScriptCall) => void,
  ) {
    const { source, timeoutMs, signal } = request;
    this.source = source;
    this.result = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    this.deadline = performance.now() + timeoutMs;
    this.timer = setTimeoutAfterMessages(timeoutMs, () => this.end({ timedOut: true }));
    // A whole batch of deliveries shares one signal.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.onAbort);
  }

  /** May be called more than once: scripts have no side effects, so a stopped call can start again. */
  start(): ScriptTask {
    const { source, input, maxOutputBytes, answers } = this.request;
    this.started = true;
    this.logs = [];
    const timeoutMs = this.deadline - performance.now();
    return { tenantId: this.tenantId, source, input: input?.toString(), maxOutputBytes, answers, timeoutMs };
  }

  end(ending: TaskResult | Error): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.timer);
    this.request.signal?.removeEventListener('abort', this.onAbort);
    if (ending instanceof Error) this.reject(ending);
    else if ('output' in ending) this.resolve({ output: ending.output, logs: this.logs });
    else this.reject(this.toFailure(ending));
    this.onEnd(this);
  }

  private toFailure(ending: Exclude<TaskResult, { output: string }>): HookFailure {
    const { name, timeoutMs } = this.request;
    const diagnostics = { logs: [...this.logs] };
    if ('error' in ending) return new HookFailure(`${name} ${ending.error}`, diagnostics);
    const timedOut = `${name} timed out after ${timeoutMs} ms`;
    return this.started ? new HookFailure(timedOut, diagnostics) : new SandboxBusy(`${timedOut}, waiting for its turn`);
  }
}

/** Handles pending messages from the threads before it fires, so that a busy event loop does not time a script out. */
export function setTimeoutAfterMessages(ms: number, action: () => void): NodeJS.Timeout {
  return setTimeout(() => setImmediate(action), ms);
}
