import { stringify } from '../json/json.js';
import { type Field, getShapeMetadata } from './fields.js';
import { omitUndefined, type Schema, type Shape } from './rule.js';

export interface ObjectSchema {
  type: 'object';
  properties: Record<string, Schema>;
  required?: string[];
  additionalProperties?: false;
}

export interface SchemaOptions {
  /** An unknown field is refused. */
  closed?: boolean;
  /** Adds the patterns and conditions that the OpenAPI document has, but that tool schemas for models leave out. */
  strict?: boolean;
}

/** The JSON Schema (2020-12, as in OpenAPI 3.1) of a shape. Nested shapes are references. */
export function toJsonSchema(shape: Shape<object>, { closed, strict }: SchemaOptions = {}): ObjectSchema {
  const { conditions } = shape as { conditions?: Schema };
  const fields = [...getShapeMetadata(shape).fields.values()];
  const required = fields.filter(({ options }) => !options.optional).map(({ name }) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field, strict)])),
    ...(required.length > 0 && { required }),
    ...(closed && { additionalProperties: false }),
    ...(strict && conditions),
  };
}

function fieldSchema({ rule, options }: Field, strict?: boolean): Schema {
  const { description, nullable, example } = options;
  return omitUndefined({
    ...(nullable ? orNull(rule.schema(strict)) : rule.schema(strict)),
    // Not the `default` keyword: openapi-typescript would make the field required.
    description:
      options.default === undefined
        ? description
        : `${description.replace(/[^.?!]$/, '$&.')} Default: \`${stringify(options.default)}\`.`,
    examples: example === undefined ? undefined : [example],
    ...options.schema,
  });
}

export function orNull(schema: Schema): Schema {
  const { $ref, oneOf, ...beside } = schema;
  if ($ref) return { anyOf: [{ $ref }, { type: 'null' }], ...beside };
  if (oneOf) return { oneOf: [...(oneOf as Schema[]), { type: 'null' }], ...beside };
  if (!schema.type) return schema;
  const values = schema.enum as unknown[] | undefined;
  return omitUndefined({ ...schema, type: [schema.type, 'null'].flat(), enum: values && [...values, null] });
}

/** Every shape that the schema of `shape` refers to, at any depth. */
export function nestedShapes(shape: Shape<object>): Shape<object>[] {
  const found = new Set<Shape<object>>();
  const addChildren = (parent: Shape<object>): void => {
    for (const { rule } of getShapeMetadata(parent).fields.values()) if (rule.nested) found.add(rule.nested());
  };
  addChildren(shape);
  for (const nested of found) addChildren(nested);
  return [...found];
}
