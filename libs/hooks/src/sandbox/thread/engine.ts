import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import released from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSSyncVariant,
  type QuickJSWASMModule,
} from 'quickjs-emscripten-core';
import { SCRIPT_LIMITS, type ScriptTask, type TaskResult } from '../protocol.js';
import { Realm } from './realm.js';

const OUT_OF_MEMORY = `ran out of memory: it has ${SCRIPT_LIMITS.memoryBytes / 1024 / 1024} MiB`;

/**
 * Starts every call from a snapshot of a fresh realm, which is far quicker than creating one. Between tenants it also
 * erases the free memory, in case a script finds a way to read it.
 */
export class Engine {
  private readonly heap = new Heap();
  /** Unset after a crash: the bindings keep state outside the heap, which restoring the snapshot would not repair. */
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

  run(task: ScriptTask, deadline: number): TaskResult {
    if (this.tenantId !== undefined && this.tenantId !== task.tenantId) {
      this.heap.erase();
      this.heap.restore();
    }
    this.tenantId = task.tenantId;
    // The bindings write a string into the memory without checking that there is room.
    if (Buffer.byteLength(task.input ?? '') > SCRIPT_LIMITS.memoryBytes / 4) return { error: OUT_OF_MEMORY };
    let timedOut = false;
    const mustStop = (): boolean => this.heap.exhausted || (timedOut ||= performance.now() >= deadline);
    let ending: TaskResult;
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

// Node has this global, but TypeScript declares it only along with the DOM.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (code: object, imports: object) => object;
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer; grow(pages: number): number };
};

const PAGE_BYTES = 65_536;
const PAGES = SCRIPT_LIMITS.memoryBytes / PAGE_BYTES;
const BLANK_PAGE = Buffer.alloc(PAGE_BYTES);
const WASM_FILE = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');

/** A thread's one WebAssembly memory. Its size is the limit, since QuickJS's own misses most allocations. */
export class Heap {
  /** Something has asked for more than there is. */
  exhausted = false;
  private readonly code = new WebAssembly.Module(readFileSync(WASM_FILE));
  private readonly memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
  private readonly pages = Array.from({ length: PAGES }, (_, index) =>
    Buffer.from(this.memory.buffer, index * PAGE_BYTES, PAGE_BYTES),
  );
  private saved: [page: Buffer, copy: Buffer][] = [];

  constructor() {
    this.memory.grow = (): never => {
      this.exhausted = true;
      throw new RangeError('the memory is full');
    };
  }

  /** Copies the pages in use, and the one after each: static variables that start as zero may reach into it. */
  save(): void {
    const used = this.pages.map((page) => !page.equals(BLANK_PAGE));
    const kept = this.pages.filter((_, index) => used[index] || used[index - 1]);
    this.saved = kept.map((page) => [page, Buffer.from(page)]);
  }

  /** Takes QuickJS and its allocator back to the moment of `save`. What is in the other pages is then free space. */
  restore(): void {
    for (const [page, copy] of this.saved) page.set(copy);
  }

  /** A page that was never written takes no real memory, so it is left alone. */
  erase(): void {
    for (const page of this.pages) if (!page.equals(BLANK_PAGE)) page.fill(0);
  }

  /** Erases the memory and starts QuickJS anew in it. */
  reset(): Promise<QuickJSWASMModule> {
    this.erase();
    this.exhausted = false;
    const emscriptenModule = {
      wasmMemory: this.memory,
      instantiateWasm: (imports: object, done: (instance: object) => void): object => {
        done(new WebAssembly.Instance(this.code, imports));
        return {};
      },
      // Hookline's own output is a log in JSON.
      print(): void {},
      printErr(): void {},
    };
    return newQuickJSWASMModuleFromVariant(newVariant(released as unknown as QuickJSSyncVariant, { emscriptenModule }));
  }
}
