import { Worker } from 'node:worker_threads';
import type { ThreadMessage } from './protocol.js';
import { setTimeoutAfterMessages, type ScriptCall } from './script-call.js';

/** A call that runs longer than this counts as slow. */
const SLOW_MS = 250;
/**
 * How long to wait for a script to be interrupted, which is cheaper than replacing its thread. A script that is inside
 * a built-in function cannot be interrupted.
 */
const GRACE_MS = 50;

export interface ThreadListener {
  idleMs: number;
  /** It has become free, or has exited. */
  changed(thread: ScriptThread): void;
  ranLong(thread: ScriptThread, call: ScriptCall): void;
  ranQuickly(call: ScriptCall): void;
  failedToStart(error: Error): void;
}

/** A worker thread that runs one call at a time, as the main thread sees it. */
export class ScriptThread {
  state: 'starting' | 'free' | 'busy' | 'stopping' | 'exited' = 'starting';
  call?: ScriptCall;
  /** The tenant of the current or last call. The thread counts against that tenant until it is free or has exited. */
  tenantId?: string;
  /** Its call holds a slow slot. */
  slow = false;
  private ranLong = false;
  private timer?: NodeJS.Timeout;
  private readonly worker = new Worker(new URL('./thread/main.js', import.meta.url), {
    env: {},
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 2, maxOldGenerationSizeMb: 96 },
  });

  constructor(private readonly listener: ThreadListener) {
    this.worker.on('message', (report: ThreadMessage) => this.onMessage(report));
    this.worker.on('error', (error: Error) => {
      if (this.state === 'starting') listener.failedToStart(error);
      const { call } = this;
      void this.stop();
      call?.end(error);
    });
    this.worker.on('exit', () => {
      this.state = 'exited';
      listener.changed(this);
    });
    this.worker.unref();
  }

  run(call: ScriptCall, slow: boolean): void {
    this.state = 'busy';
    this.call = call;
    this.tenantId = call.tenantId;
    this.slow = slow;
    this.ranLong = false;
    this.worker.postMessage(call.start());
    this.schedule(SLOW_MS, () => {
      this.ranLong = true;
      if (!slow) this.listener.ranLong(this, call);
    });
  }

  /** Its call has timed out or was aborted. Stops the thread unless it reports back within the grace period. */
  abandon(): void {
    this.schedule(GRACE_MS, () => void this.stop());
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = this.call = undefined;
    if (this.state !== 'exited') this.state = 'stopping';
    await this.worker.terminate();
  }

  private onMessage(report: ThreadMessage): void {
    if (this.state !== 'starting' && this.state !== 'busy') return;
    const { call } = this;
    if ('log' in report) return void call?.logs.push(report.log);
    if (call && !this.ranLong && 'output' in report) this.listener.ranQuickly(call);
    this.state = 'free';
    this.call = undefined;
    this.slow = false;
    this.schedule(this.listener.idleMs, () => void this.stop());
    if (!('ready' in report)) call?.end(report);
    this.listener.changed(this);
  }

  /** Replaces any action that was scheduled before. */
  private schedule(ms: number, action: () => void): void {
    clearTimeout(this.timer);
    const timer: NodeJS.Timeout = setTimeoutAfterMessages(ms, () => this.timer === timer && action()).unref();
    this.timer = timer;
  }
}
