import { stringify } from '../json/json.js';
import { type Field, layoutOf } from './fields.js';
import { keywords, type Schema, type Shape } from './rule.js';

export interface ObjectSchema {
  type: 'object';
  properties: Record<string, Schema>;
  required?: string[];
  additionalProperties?: false;
}

/** The JSON Schema (2020-12, as in OpenAPI 3.1) of a shape. Nested shapes are references. */
export function schemaOf(shape: Shape<object>, { closed = false }: { closed?: boolean } = {}): ObjectSchema {
  const fields = [...layoutOf(shape).fields.values()];
  const required = fields.filter(({ options }) => !options.optional).map(({ name }) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field)])),
    ...(required.length > 0 && { required }),
    ...(closed && { additionalProperties: false }),
  };
}

function fieldSchema({ rule, options }: Field): Schema {
  const { description, nullable, example } = options;
  return keywords({
    ...(nullable ? orNull(rule.schema()) : rule.schema()),
    // Not the `default` keyword: openapi-typescript would make the field required.
    description:
      options.default === undefined
        ? description
        : `${description.replace(/[^.?!]$/, '$&.')} Default: \`${stringify(options.default)}\`.`,
    examples: example === undefined ? undefined : [example],
    ...options.schema,
  });
}

function orNull(schema: Schema): Schema {
  if (schema.$ref) return { anyOf: [schema, { type: 'null' }] };
  if (!schema.type) return schema;
  const values = schema.enum as unknown[] | undefined;
  return { ...schema, type: [schema.type, 'null'].flat(), enum: values && [...values, null] };
}

/** Every shape that the schema of `shape` refers to, at any depth. */
export function nestedShapes(shape: Shape<object>): Shape<object>[] {
  const found = new Set<Shape<object>>();
  const addChildren = (parent: Shape<object>): void => {
    for (const { rule } of layoutOf(parent).fields.values()) if (rule.nested) found.add(rule.nested());
  };
  addChildren(shape);
  for (const nested of found) addChildren(nested);
  return [...found];
}
