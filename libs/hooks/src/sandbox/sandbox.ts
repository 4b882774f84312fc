// Runs tenants' JavaScript (script hooks, transforms and script commands) without trusting it.
//
// A script runs in QuickJS, compiled to WebAssembly, inside a worker thread (thread/). It has a fixed amount of memory
// and no access to the network, files or timers. Its only outputs are its return value and `console.log`. The memory is
// reset to a snapshot after every call, so no state survives. A script that overruns its deadline is interrupted; if
// that fails, its thread is terminated.
//
// This file is the thread pool. Threads start on demand and stop when idle. Waiting calls are served round-robin, by
// tenant and then by script (fair-queue.ts), and one tenant can use at most half of the threads, rounded up.
//
// A call that runs for long needs a "slow slot". Each tenant can hold one, and the last thread is never given to a slow
// call, so quick calls always get a thread soon. If no slot is free, the call is stopped and queued again. That is safe
// because scripts have no side effects.

import { FairQueue } from './fair-queue.js';
import { SandboxBusy, ScriptCall, type ScriptRequest, type ScriptResult } from './script-call.js';
import { ScriptThread, type ThreadListener } from './script-thread.js';

const MAX_WAITING = { script: 1000, tenant: 4000 };

/** Runs one tenant's script. Rejects with a HookFailure that holds its logs. */
export type RunScript = (request: ScriptRequest) => Promise<ScriptResult>;

export class Sandbox {
  private readonly threads = new Set<ScriptThread>();
  private readonly waiting = new FairQueue<ScriptCall>();
  private readonly maxThreads: number;
  private readonly listener: ThreadListener;
  private closed = false;

  constructor({ threads, idleMs = 30_000 }: { threads: number; idleMs?: number }) {
    this.maxThreads = threads;
    this.listener = {
      idleMs,
      changed: (thread) => {
        if (thread.state === 'exited') this.threads.delete(thread);
        this.dispatch();
      },
      ranLong: (thread, call) => this.handleSlowCall(thread, call),
      ranQuickly: (call) => this.waiting.setSlow(call, false),
      failedToStart: (error) => this.failWaiting(error),
    };
  }

  get threadCount(): number {
    return this.threads.size;
  }

  async run(tenantId: string, request: ScriptRequest): Promise<ScriptResult> {
    const { name, source, signal } = request;
    if (this.closed || signal?.aborted) throw new SandboxBusy(`${name} was cut off`);
    const { script, tenant } = this.waiting.countFor({ tenantId, source });
    if (script >= MAX_WAITING.script || tenant >= MAX_WAITING.tenant) {
      throw new SandboxBusy(`${name} was not run: too many calls are waiting; send fewer events, or make it quicker`);
    }
    const call = new ScriptCall(tenantId, request, (ended) => this.removeCall(ended));
    this.waiting.add(call);
    this.dispatch();
    return call.result;
  }

  async close(): Promise<void> {
    this.closed = true;
    const stopping = new SandboxBusy('Hookline is stopping');
    this.failWaiting(stopping);
    for (const { call } of this.threads) call?.end(stopping);
    await Promise.all(Array.from(this.threads, (thread) => thread.stop()));
  }

  private dispatch(): void {
    const isReady = (tenantId: string, slow: boolean): boolean =>
      this.mayStart(tenantId, slow) && !this.waitsForNewThread(tenantId);
    for (let next; (next = this.waiting.peek(isReady));) {
      const { call, slow } = next;
      const free = [...this.threads].filter(({ state }) => state === 'free');
      // A thread that changes tenant has to erase its memory first.
      const thread = free.find(({ tenantId }) => tenantId === call.tenantId) ?? free.find(isUnused) ?? free[0];
      if (thread?.tenantId !== call.tenantId && !free.some(isUnused)) this.addThread();
      if (!thread) return;
      this.waiting.take(call);
      thread.run(call, slow);
    }
    if (this.waiting.peek((tenantId, slow) => this.mayStart(tenantId, slow))) this.addThread();
  }

  /**
   * A tenant that holds a thread does not take another tenant's last free one while a new one can be had. Otherwise
   * the wait for each thread that its slow calls have cost would fall on that other tenant.
   */
  private waitsForNewThread(tenantId: string): boolean {
    const [last, another] = [...this.threads].filter(({ state }) => state === 'free');
    if (!last || another || isUnused(last) || last.tenantId === tenantId) return false;
    const isComplete = this.count(({ state }) => state === 'free' || state === 'busy') === this.maxThreads;
    return !isComplete && this.count((thread) => thread.tenantId === tenantId) > 0;
  }

  private addThread(): void {
    if (this.threads.size >= this.maxThreads || this.count(({ state }) => state === 'starting') > 0) return;
    this.threads.add(new ScriptThread(this.listener));
  }

  private mayStart(tenantId: string, slow: boolean): boolean {
    const held = this.count((thread) => thread.tenantId === tenantId && thread.state !== 'free');
    return held < Math.ceil(this.maxThreads / 2) && (!slow || this.hasSlowSlot(tenantId));
  }

  private hasSlowSlot(tenantId: string): boolean {
    const own = this.count((thread) => thread.slow && thread.tenantId === tenantId);
    return own === 0 && this.count(({ slow }) => slow) < this.maxThreads - 1;
  }

  /** Gives the call a slow slot. If none is free, stops it and queues it to start again later. */
  private handleSlowCall(thread: ScriptThread, call: ScriptCall): void {
    thread.slow = this.hasSlowSlot(call.tenantId);
    if (thread.slow) return;
    void thread.stop();
    this.waiting.add(call);
    this.waiting.setSlow(call, true);
  }

  private removeCall(call: ScriptCall): void {
    this.waiting.remove(call);
    for (const thread of this.threads) if (thread.call === call) thread.abandon();
  }

  private failWaiting(error: Error): void {
    for (let next; (next = this.waiting.peek(() => true));) next.call.end(error);
  }

  private count(fits: (thread: ScriptThread) => boolean): number {
    let count = 0;
    for (const thread of this.threads) if (fits(thread)) count++;
    return count;
  }
}

function isUnused({ tenantId }: ScriptThread): boolean {
  return tenantId === undefined;
}
