import { setMaxListeners } from 'node:events';
import { HookFailure } from '../outcome.js';
import type { Ending, Task } from './protocol.js';

export interface ScriptRequest extends Omit<Task, 'tenantId' | 'input'> {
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

/** The script got no turn, so this says nothing about its code. */
export class SandboxBusy extends HookFailure {}

/** One call, from the queue to its end. It ends by its deadline, whatever its thread does. */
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
  private readonly cutOff = (): void => this.end({ error: 'was cut off' });

  constructor(
    readonly tenantId: string,
    private readonly request: ScriptRequest,
    private readonly onEnd: (call: ScriptCall) => void,
  ) {
    const { source, timeoutMs, signal } = request;
    this.source = source;
    this.result = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    this.deadline = performance.now() + timeoutMs;
    this.timer = afterReports(timeoutMs, () => this.end({ timedOut: true }));
    // A whole batch of deliveries shares one signal.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.cutOff);
  }

  /** It may start more than once: a script has no effects, so a run that is dropped leaves nothing behind. */
  start(): Task {
    const { source, input, maxOutputBytes, answers } = this.request;
    this.started = true;
    this.logs = [];
    const timeoutMs = this.deadline - performance.now();
    return { tenantId: this.tenantId, source, input: input?.toString(), maxOutputBytes, answers, timeoutMs };
  }

  end(ending: Ending | Error): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.timer);
    this.request.signal?.removeEventListener('abort', this.cutOff);
    if (ending instanceof Error) this.reject(ending);
    else if ('output' in ending) this.resolve({ output: ending.output, logs: this.logs });
    else this.reject(this.failureOf(ending));
    this.onEnd(this);
  }

  private failureOf(ending: Exclude<Ending, { output: string }>): HookFailure {
    const { name, timeoutMs } = this.request;
    const evidence = { logs: [...this.logs] };
    if ('error' in ending) return new HookFailure(`${name} ${ending.error}`, evidence);
    const timedOut = `${name} timed out after ${timeoutMs} ms`;
    return this.started ? new HookFailure(timedOut, evidence) : new SandboxBusy(`${timedOut}, waiting for its turn`);
  }
}

/** A timer that first lets in what the threads have sent, so that a busy event loop is not blamed on a script. */
export function afterReports(ms: number, action: () => void): NodeJS.Timeout {
  return setTimeout(() => setImmediate(action), ms);
}
