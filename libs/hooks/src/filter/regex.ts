import { type Context, createContext, Script } from 'node:vm';
import { RE2JS } from '@bufbuild/re2';
import { checkPatternSize } from '../pattern-size.js';

const search = new Script('search()');
let context: Context | undefined;

/** An RE2 pattern. Its time is linear in the text, but also in the pattern's `size`. */
export class Regex {
  readonly size: number;
  #compiled: RE2JS;

  constructor(readonly source: string) {
    this.#compiled = RE2JS.compile(source);
    this.size = this.#compiled.re2().prog.numInst();
    checkPatternSize(this.size);
  }

  test(text: string): boolean {
    return this.#compiled.test(text);
  }

  /** Undefined if time ran out. `vm` is no sandbox here: it is the one way to interrupt code on this thread. */
  testWithin(text: string, timeoutMs: number): boolean | undefined {
    context ??= createContext();
    context.search = (): boolean => this.test(text);
    try {
      return search.runInContext(context, { timeout: Math.ceil(timeoutMs) }) as boolean;
    } catch {
      // The engine may have been stopped half way through a change to its cache.
      this.#compiled = RE2JS.compile(this.source);
      return undefined;
    } finally {
      context.search = undefined;
    }
  }
}
