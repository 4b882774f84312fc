// One DTO often describes both a request and a response, but different things are true of them. A request is refused
// past a limit or with an unknown field, and may have null for any optional field. A response may gain fields, may hold
// what was stored under older limits, and leaves out what it does not have. So a DTO that is used both ways gets two
// schemas, and the response's name ends in `Output`.
import type { OpenAPIObject } from '@nestjs/swagger';
import { orNull, type Schema } from '#contracts';

type Schemas = Record<string, Schema>;
export type Operation = Record<string, unknown> & {
  responses: Record<string, { headers?: object; content?: Record<string, { schema?: Schema }>; description?: string }>;
  security?: object[];
  requestBody?: { content: Record<string, { schema: Schema; example?: object }> };
};

const PREFIX = '#/components/schemas/';
/** Marks a field in which null is the same as leaving it out, and neither clears it nor is a value. */
const NULL_IS_ABSENT = 'x-null-is-absent';
const LIMITS = /^(pattern|propertyNames|dependentSchemas|not|(min|max)(imum|Length|Items|Properties))$/;

export function listOperations({ paths }: OpenAPIObject): { path: string; method: string; operation: Operation }[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries<Operation>(methods as Record<string, Operation>).map(([method, operation]) => ({
      path,
      method: method.toUpperCase(),
      operation,
    })),
  );
}

/** Builds the request and response schemas, and points each response at its own. `forTypes`: see `openApiDocument`. */
export function schemasByUse(document: OpenAPIObject, shapes: Schemas, forTypes: boolean): Schemas {
  const operations = listOperations(document);
  const bodies = operations.map(({ operation }) => operation.requestBody);
  const contents = operations.flatMap(({ operation }) =>
    Object.values(operation.responses).flatMap(({ content = {} }) => Object.values(content)),
  );
  const [sent, answered] = [reachableSchemas(bodies, shapes), reachableSchemas(contents, shapes)];
  // In the body of a PATCH, null changes a field.
  const patches = referencedNames(
    operations.map(({ method, operation }) => method === 'PATCH' && operation.requestBody),
  );
  const responseName = (name: string): string => (sent.has(name) && !forTypes ? `${name}Output` : name);

  const schemas: Schemas = {};
  for (const [name, schema] of Object.entries(shapes)) {
    if (sent.has(name)) {
      const { dependentSchemas: _, ...own } = schema;
      const { not: __, ...plain } = own;
      schemas[name] = forTypes ? plain : patches.includes(name) ? own : withNulls(own);
    }
    if (answered.has(name)) schemas[responseName(name)] ??= toResponseSchema(schema, responseName);
  }
  if (!forTypes) for (const body of bodies) addConditions(body, shapes);
  for (const content of contents) content.schema &&= toResponseSchema(content.schema, responseName);
  return schemas;
}

/**
 * Conditions go on a route's body, and not on its shape. Where the shape is nested, as a hook is in a hooks file, they
 * would keep a tool that makes test data busy for minutes.
 */
function addConditions(body: Operation['requestBody'], shapes: Schemas): void {
  const content = body?.content['application/json'];
  const { dependentSchemas } = shapes[referencedNames([content?.schema])[0] ?? ''] ?? {};
  if (content && dependentSchemas) content.schema = { ...content.schema, dependentSchemas };
}

function referencedNames(value: unknown): string[] {
  return Array.from(JSON.stringify(value).matchAll(/"#\/components\/schemas\/(\w+)"/g), ([, name]) => name as string);
}

function reachableSchemas(roots: unknown, shapes: Schemas): Set<string> {
  const found = new Set(referencedNames(roots));
  for (const name of found) for (const inner of referencedNames(shapes[name])) found.add(inner);
  return found;
}

function withNulls(schema: Schema): Schema {
  const { properties, required = [] } = schema as { properties: Schemas; required?: string[] };
  return {
    ...schema,
    properties: mapValues(properties, (field, name) => {
      if (required.includes(name) || takesNull(field)) return field;
      return { ...orNull(field), [NULL_IS_ABSENT]: true };
    }),
  };
}

function takesNull({ type, $ref, anyOf, oneOf }: Schema): boolean {
  if (type || $ref) return [type].flat().includes('null');
  return ((anyOf ?? oneOf) as Schema[] | undefined)?.some(takesNull) ?? true;
}

function toResponseSchema(schema: Schema, nameOf: (name: string) => string): Schema {
  const inner = (each: Schema): Schema => toResponseSchema(each, nameOf);
  const kept = Object.entries(schema).filter(
    ([keyword, value]) => !LIMITS.test(keyword) && !(keyword === 'additionalProperties' && value === false),
  );
  return mapValues(Object.fromEntries(kept), (value, keyword) => {
    if (keyword === '$ref') return PREFIX + nameOf((value as string).slice(PREFIX.length));
    if (keyword === 'properties') return mapValues(value as Schemas, inner);
    if (keyword === 'anyOf' || keyword === 'oneOf') return (value as Schema[]).map(inner);
    const isSchema = (keyword === 'items' || keyword === 'additionalProperties') && typeof value === 'object';
    return isSchema ? inner(value as Schema) : value;
  });
}

function mapValues<In, Out>(object: Record<string, In>, map: (value: In, key: string) => Out): Record<string, Out> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}
