import { LRUCache } from 'lru-cache';
import { type Json, errorMessage } from '#contracts';
import type { JsonSchema } from '#llm';
import { runWithTimeLimit, TimeLimitError } from '../time-limit.js';
import { ToolError } from '../tool-error.js';
import type { ProcessShare } from '../tool.js';
import type { Validator } from './compile.js';

export const MAX_SCHEMA_BYTES = 64 * 1024;
const MAX_SCHEMA_DEPTH = 32;
const CHECK_MS = 250;
/** The longest that a run's check may hold the event loop. */
const QUICK_CHECK_MS = 10;
/** A schema that timed out is not run again for this long, since other checks wait for it. */
const COOLDOWN_MS = 30_000;
const TOO_COSTLY = `checking them against its schema takes more than ${CHECK_MS} ms, or never ends`;

/** Validates tool arguments against schemas that tenants wrote. */
export class InputSchemas {
  static #loading?: Promise<InputSchemas>;
  /** By the schema's text: its validator, or why it has none. */
  readonly #known = new LRUCache<string, Validator | string>({
    max: 1000,
    maxSize: 1024 * 1024,
    sizeCalculation: (_, text): number => text.length,
  });

  /** The texts of schemas that have proved too slow for the event loop. */
  readonly #slow = new LRUCache<string, true>({
    maxSize: 1024 * 1024,
    sizeCalculation: (_, text): number => text.length,
  });

  private constructor(private readonly compile: (schema: JsonSchema) => Validator) {}

  /** ajv is loaded on first use, so that a process with no such tools does not pay for it. */
  static load(): Promise<InputSchemas> {
    return (this.#loading ??= import('./compile.js').then(
      ({ compileValidator }) => new InputSchemas(compileValidator),
    ));
  }

  /** Why this schema cannot be used, if it cannot. */
  schemaError(schema: Json): string | undefined {
    const validator = this.#validatorOf(schema);
    return typeof validator === 'string' ? validator : undefined;
  }

  /** What is wrong with these arguments, if anything. */
  check(schema: Json, input: Json): string | undefined {
    const fault = this.#checkWithin(CHECK_MS, schema, input);
    if (fault !== null) return fault;
    this.#known.set(schema.text, () => TOO_COSTLY, { ttl: COOLDOWN_MS });
    return TOO_COSTLY;
  }

  /** As `check`, but a slow one leaves the event loop. */
  checkFairly(schema: Json, input: Json, share?: ProcessShare): string | undefined | Promise<string | undefined> {
    if (!share) return this.check(schema, input);
    const fault = this.#slow.has(schema.text) ? null : this.#checkWithin(QUICK_CHECK_MS, schema, input);
    if (fault !== null) return fault;
    this.#slow.set(schema.text, true);
    return share.runInThread({ schema: schema.text, input: input.text }).catch((error: unknown) => {
      if (error instanceof ToolError) return TOO_COSTLY;
      throw error;
    });
  }

  /** Null if the time did not suffice. */
  #checkWithin(limitMs: number, schema: Json, input: Json): string | undefined | null {
    const validator = this.#validatorOf(schema);
    if (typeof validator === 'string') return `its schema cannot be used: ${validator}`;
    const value = toPlainValue(input);
    try {
      return runWithTimeLimit(limitMs, () => validator(value));
    } catch (error) {
      if (error instanceof TimeLimitError || error instanceof RangeError) return null;
      throw error;
    }
  }

  #validatorOf(schema: Json): Validator | string {
    if (Buffer.byteLength(schema.text) > MAX_SCHEMA_BYTES) return `it is larger than ${MAX_SCHEMA_BYTES} bytes`;
    let validator = this.#known.get(schema.text);
    if (validator !== undefined) return validator;
    try {
      validator = this.compile(toPlainValue(schema.check(MAX_SCHEMA_DEPTH)) as JsonSchema);
      this.#known.set(schema.text, validator);
    } catch (error) {
      const advice = error instanceof Error && 'missingRef' in error ? '; a $ref must point inside the schema' : '';
      validator = errorMessage(error) + advice;
      this.#known.set(schema.text, validator, { ttl: COOLDOWN_MS });
    }
    return validator;
  }
}

/** Not `Json.value`, in which a large integer is not a number. */
function toPlainValue({ text }: Json): unknown {
  return JSON.parse(text);
}
