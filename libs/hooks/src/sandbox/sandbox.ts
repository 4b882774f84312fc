import { FairQueue } from './fair-queue.js';
import { SandboxBusy, ScriptCall, type ScriptRequest, type ScriptResult } from './script-call.js';
import { ScriptThread, type ThreadListener } from './script-thread.js';

const MAX_WAITING = { script: 1000, tenant: 4000 };

/** Runs one tenant's script. Rejects with a HookFailure that holds its logs. */
export type RunScript = (request: ScriptRequest) => Promise<ScriptResult>;

/**
 * Runs tenants' JavaScript in a few threads, started when needed. A tenant may fill half of them, rounded up. Slow
 * calls may fill one for each tenant and never the last, so quick ones always find a thread soon.
 */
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
    for (let next; (next = this.waiting.peek((tenantId, slow) => this.mayStart(tenantId, slow)));) {
      const { call, slow } = next;
      const free = [...this.threads].filter(({ state }) => state === 'free');
      // A thread that changes tenant has to erase its memory first.
      const thread = free.find(({ tenantId }) => tenantId === call.tenantId) ?? free.find(isUnused) ?? free[0];
      if (thread?.tenantId !== call.tenantId && !free.some(isUnused)) this.addThread();
      if (!thread) return;
      this.waiting.take(call);
      thread.run(call, slow);
    }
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

  /** With no place for it, the call is dropped, and starts again when there is one. */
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
