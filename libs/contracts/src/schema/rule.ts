import { ValidateBy, type ValidationOptions } from 'class-validator';
import type { Json } from '../json/json.js';

export type Shape<T> = new () => T;
export type Schema = Record<string, unknown>;

/** One constraint on a value. A rule's checks run in order, and the first that fails is reported. */
export interface FieldCheck {
  constraint(options: ValidationOptions): PropertyDecorator;
  /** What follows the field's path in an error. */
  message: string | ((value: unknown) => string);
  /** The fast form of the constraint. It must never accept a value that the constraint rejects. */
  accepts(value: never): boolean;
}

/** Lets a rule read the values that it contains, each of which reports its own errors. */
export interface NestedReader {
  object(shape: Shape<object>, input: Json, path: string): object;
  item(rule: FieldRule, input: Json, path: string): unknown;
  /** No more errors will be reported, so reading can stop. */
  readonly full: boolean;
}

/** What a field or a list's item may hold. */
export interface FieldRule {
  checks: FieldCheck[];
  /**
   * `strict` adds the patterns and bounds that the OpenAPI document has, but that tool schemas for models leave out.
   */
  schema(strict?: boolean): Schema;
  /** Makes the property's value, before the checks. Unset: the plain value. */
  read?(input: Json, path: string, reader: NestedReader): unknown;
  /** The value that a query parameter stands for. Unset: the text itself. */
  fromQuery?(text: string): unknown;
  /** An explicit null is a value like any other. */
  readsNull?: boolean;
  nested?: () => Shape<object>;
}

/** A check that class-validator has no exact constraint for. */
export function customCheck(
  name: string,
  message: FieldCheck['message'],
  accepts: (value: never) => boolean,
): FieldCheck {
  const validator = { validate: (value: unknown): boolean => accepts(value as never) };
  return { constraint: (options) => ValidateBy({ name, validator }, options), message, accepts };
}

export function schemaName(shape: Shape<object>): string {
  return shape.name.replace(/Dto$/, '');
}

export function omitUndefined(schema: Schema): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}

export function pluralize(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}
