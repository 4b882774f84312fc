import { type Ending, SCRIPT_LIMITS, type Task } from '../protocol.js';
import { Heap } from './heap.js';
import { Realm } from './realm.js';

const OUT_OF_MEMORY = `ran out of memory: it has ${SCRIPT_LIMITS.memoryBytes / 1024 / 1024} MiB`;

/**
 * Starts every call from the same copy of a realm that has run no script, which is far quicker than making one.
 * Between tenants it also erases the free memory, in case a script finds a way to read it.
 */
export class Engine {
  private readonly heap = new Heap();
  /** Unset after a call that may have left the bindings, whose state is outside the heap, in disorder. */
  private realm?: Realm;
  private tenantId?: string;

  constructor(private readonly log: (line: string) => void) {}

  /** Undoes the last call. */
  async prepare(): Promise<void> {
    if (this.realm) return this.heap.restore();
    this.realm = new Realm(await this.heap.reset(), this.log);
    this.heap.save();
    this.tenantId = undefined;
  }

  run(task: Task, deadline: number): Ending {
    if (this.tenantId !== undefined && this.tenantId !== task.tenantId) {
      this.heap.erase();
      this.heap.restore();
    }
    this.tenantId = task.tenantId;
    // The bindings write a string into the memory without checking that there is room.
    if (Buffer.byteLength(task.input ?? '') > SCRIPT_LIMITS.memoryBytes / 4) return { error: OUT_OF_MEMORY };
    let timedOut = false;
    const mustStop = (): boolean => this.heap.exhausted || (timedOut ||= performance.now() >= deadline);
    let ending: Ending;
    try {
      ending = (this.realm as Realm).run(task, mustStop);
    } catch (error) {
      this.realm = undefined;
      ending = { error: error instanceof RangeError ? 'failed: stack overflow' : 'crashed the JavaScript engine' };
    }
    if (!this.heap.exhausted) return timedOut ? { timedOut } : ending;
    this.realm = undefined;
    return { error: OUT_OF_MEMORY };
  }
}
