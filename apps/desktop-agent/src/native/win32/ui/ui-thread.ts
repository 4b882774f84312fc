import { Worker } from 'node:worker_threads';
import { user32 } from './bindings.js';
import {
  CELLS,
  REQUEST_WAITING,
  STOP_REQUESTED,
  type ThreadMessage,
  type ThreadRequest,
  type UiEvent,
  WM_CLOSE,
} from './protocol.js';
import type { ThreadRequests } from './thread.js';

const EXIT_TIMEOUT_MS = 5000;
/** The highest id that a hotkey may have. A tray icon's limit is a little higher. */
const LAST_ID = 0xbfff;

/** Starts the UI thread, and sends it requests. */
export class UiThread {
  readonly ready: Promise<void>;
  private readonly cells = new Int32Array(new SharedArrayBuffer(8));
  private readonly thread = new Worker(new URL('thread.js', import.meta.url), { workerData: this.cells });
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private readonly listeners = new Map<number, (event: UiEvent) => void>();
  private readonly ended: Promise<void>;
  private failure?: Error;
  private isEnding = false;
  private serial = 0;
  private lastId = 0;

  constructor() {
    this.ready = new Promise((resolve, reject) => this.waiting.set(0, { resolve: () => resolve(), reject }));
    this.thread.on('message', (report: ThreadMessage) => this.onMessage(report));
    this.thread.on('error', (error) => (this.failure = error));
    this.ended = new Promise((resolve) => {
      this.thread.once('exit', () => {
        process.off('exit', this.endNow);
        this.end();
        for (const pending of this.waiting.values()) pending.reject(this.failure!);
        resolve();
      });
    });
    process.once('exit', this.endNow);
  }

  /** Allocates an id for a hotkey, an icon or an overlay. The listener gets its events until it is released. */
  reserve(listener: (event: UiEvent) => void = () => {}): number {
    if (this.listeners.size === LAST_ID) throw new Error('There are too many hotkeys, tray icons and overlays');
    // Ids are not reused at once, so that a late message for a released id reaches no listener.
    do this.lastId = (this.lastId % LAST_ID) + 1;
    while (this.listeners.has(this.lastId));
    this.listeners.set(this.lastId, listener);
    return this.lastId;
  }

  /** Does nothing if the id is already released, or if the thread has ended. */
  async release(name: 'releaseKey' | 'removeIcon' | 'removeOverlay', id: number): Promise<void> {
    if (!this.listeners.delete(id)) return;
    await this.call(name, id).catch((error: unknown) => {
      if (error !== this.failure) throw error;
    });
  }

  call<Name extends keyof ThreadRequests>(
    name: Name,
    ...args: Parameters<ThreadRequests[Name]>
  ): Promise<ReturnType<ThreadRequests[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const request: ThreadRequest = { serial: ++this.serial, name, args };
      this.thread.postMessage(request);
      this.waiting.set(request.serial, { resolve, reject });
      user32.PostMessageW(Atomics.load(this.cells, CELLS.window), REQUEST_WAITING, 0, 0);
    });
  }

  close(): Promise<void> {
    this.end();
    return this.ended;
  }

  private onMessage(report: ThreadMessage): void {
    if (report.type === 'ready') return this.onMessage({ type: 'answer', serial: 0 });
    if (report.type === 'taskbar') return this.listeners.forEach((listener) => listener(report));
    if (report.type !== 'answer') return this.listeners.get(report.id)?.(report);
    const pending = this.waiting.get(report.serial)!;
    this.waiting.delete(report.serial);
    if (report.error === undefined) pending.resolve(report.value);
    else pending.reject(new Error(report.error));
  }

  private end(): void {
    this.failure ??= new Error("The companion's hotkeys, tray icon and overlays are closed");
    this.listeners.clear();
    const window = Atomics.exchange(this.cells, CELLS.window, STOP_REQUESTED);
    if (window !== 0 && window !== STOP_REQUESTED) this.isEnding = user32.PostMessageW(window, WM_CLOSE, 0, 0) !== 0;
  }

  /** Node cannot interrupt a thread that waits inside Windows, and an icon that is not removed stays on the taskbar. */
  private readonly endNow = (): void => {
    this.end();
    if (this.isEnding) Atomics.wait(this.cells, CELLS.finished, 0, EXIT_TIMEOUT_MS);
  };
}
