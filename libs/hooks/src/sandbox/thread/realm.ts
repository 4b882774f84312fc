import {
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSRuntime,
  type QuickJSWASMModule,
  type SuccessOrFail,
} from 'quickjs-emscripten-core';
import { type TaskResult, SCRIPT_LIMITS, type ScriptTask } from '../protocol.js';
import { markLargeIntegers, PRELUDE } from './prelude.js';

const FILE = 'script.js';
const LINE = /script\.js:(\d+)/;
const NO_DEFAULT = 'has no function as its default export; write: export default (event) => { … }';

/** An error caused by the script. The message follows the words "the script". */
class ScriptError extends Error {}

/**
 * A QuickJS context whose only outputs are `console.log` and the script's return value. Handles are never disposed of,
 * because the heap is rolled back after each call.
 */
export class Realm {
  private readonly runtime: QuickJSRuntime;
  private readonly context: QuickJSContext;
  private readonly invoke: QuickJSHandle;
  private readonly describe: QuickJSHandle;
  private logged = { lines: 0, length: 0 };
  private mustStop = (): boolean => false;

  constructor(
    quickJs: QuickJSWASMModule,
    private readonly log: (line: string) => void,
  ) {
    this.runtime = quickJs.newRuntime();
    this.runtime.setMaxStackSize(SCRIPT_LIMITS.stackBytes);
    this.runtime.setInterruptHandler(() => this.mustStop());
    const context = (this.context = this.runtime.newContext());
    const emit = context.newFunction('emit', (line) => (this.emit(line) ? context.true : context.false));
    // QuickJS seeds its own from the clock, so calls in the same millisecond would draw the same numbers.
    const random = context.newFunction('random', () => context.newNumber(Math.random()));
    const prelude = context.evalCode(PRELUDE, 'prelude', { type: 'global', strict: true }).unwrap();
    const functions = context.callFunction(prelude, context.undefined, emit, random).unwrap();
    this.invoke = context.getProp(functions, 0);
    this.describe = context.getProp(functions, 1);
  }

  run(task: ScriptTask, mustStop: () => boolean): TaskResult {
    this.mustStop = mustStop;
    this.logged = { lines: 0, length: 0 };
    try {
      return { output: this.call(task) };
    } catch (error) {
      if (error instanceof ScriptError) return { error: error.message };
      throw error;
    }
  }

  private call({ source, input, maxOutputBytes, answers }: ScriptTask): string {
    const { context } = this;
    const marked = input && markLargeIntegers(input);
    const json = context.newString(marked ?? input ?? '');
    const exports = this.settle(context.evalCode(source, FILE, { type: 'module' }));
    const handler = context.getProp(exports, 'default');
    if (context.typeof(handler) !== 'function') throw new ScriptError(NO_DEFAULT);
    if (input === undefined) return 'null';
    const flags = [marked, answers].map((flag) => (flag ? context.true : context.false));
    const result = this.settle(context.callFunction(this.invoke, context.undefined, handler, json, ...flags));
    const tooLarge = `returned more than ${maxOutputBytes} bytes`;
    if (context.getNumber(context.getProp(result, 'length')) > maxOutputBytes) throw new ScriptError(tooLarge);
    const output = context.getString(result);
    if (Buffer.byteLength(output) > maxOutputBytes) throw new ScriptError(tooLarge);
    return output;
  }

  /** Runs pending jobs until the promise settles. Scripts have no I/O, so with no jobs left it never will. */
  private settle(result: SuccessOrFail<QuickJSHandle, QuickJSHandle>): QuickJSHandle {
    if (result.error) throw this.toScriptError(result.error);
    const { value } = result;
    for (;;) {
      const state = this.context.getPromiseState(value);
      if (state.type === 'rejected') throw this.toScriptError(state.error);
      if (state.type === 'fulfilled') return state.notAPromise ? value : state.value;
      if (!this.runtime.hasPendingJob() || this.mustStop())
        throw new ScriptError('waits on a promise that never settles');
      const { error } = this.runtime.executePendingJobs(1);
      if (error) throw this.toScriptError(error);
    }
  }

  private toScriptError(thrown: QuickJSHandle): ScriptError {
    const { context } = this;
    const described = context.callFunction(this.describe, context.undefined, thrown);
    if (described.error) return new ScriptError('failed with an error that cannot be shown');
    const [text = '', stack = ''] = JSON.parse(context.getString(described.value)) as string[];
    const line = LINE.exec(stack)?.[1];
    // The message also goes into text columns, which hold neither NUL nor half a character.
    const message = text.slice(0, SCRIPT_LIMITS.errorLength).toWellFormed().replaceAll('\0', '\uFFFD');
    const hint = message.includes('could not load module') ? '; a script cannot import anything' : '';
    return new ScriptError(`failed${line ? ` on line ${line}` : ''}: ${message}${hint}`);
  }

  /** Returns whether there is room for more. */
  private emit(json: QuickJSHandle): boolean {
    const line = String(JSON.parse(this.context.getString(json)));
    const room = this.logged.lines++ < SCRIPT_LIMITS.logLines ? SCRIPT_LIMITS.logLength - this.logged.length : -1;
    this.logged.length += line.length;
    this.log(line.length <= room ? line : `${line.slice(0, Math.max(room, 0))}… (the rest of the log is dropped)`);
    return line.length <= room;
  }
}
