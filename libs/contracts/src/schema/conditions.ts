// Rules between fields, in JSON Schema. A shape has them as `static readonly conditions`, which only the API's
// document reads: the code that uses the shape checks them, and can say better what is wrong.
import type { Schema } from './rule.js';

/** Constrains these fields where they are present. Without `additionalProperties`, linters take others as forbidden. */
export function withFields(properties: Record<string, Schema>): Schema {
  return { properties, additionalProperties: true };
}

/** The field is there, and is not null. */
export function given(name: string, schema: Schema = { not: { type: 'null' } }): Schema {
  return { ...withFields({ [name]: schema }), required: [name] };
}

export function givenAs(name: string, ...values: unknown[]): Schema {
  return given(name, { enum: values });
}

export function when(condition: Schema, consequence: Schema): Schema {
  // oxlint-disable-next-line unicorn/no-thenable -- it is JSON Schema's keyword
  return { if: condition, then: consequence };
}

/** These hold whenever the field is present. As a plain `allOf`, they would have tools try every mix of their cases. */
export function dependingOn(name: string, ...conditions: Schema[]): Schema {
  return { dependentSchemas: { [name]: conditions.length > 1 ? { allOf: conditions } : conditions[0] } };
}

/** Each of the fields is absent or null. */
export function missing(...names: string[]): Schema {
  return withFields(Object.fromEntries(names.map((name) => [name, { type: 'null' }])));
}

/** One of the two fields, and not both. */
export function eitherOf(one: string, other: string): Schema {
  return { not: { anyOf: [missing(one, other), { allOf: [given(one), given(other)] }] } };
}
