// One shape often serves a request and an answer, but what is true of it differs. A request is refused past a limit
// or with an unknown field, and may have null for any optional field. An answer may gain fields, holds what was stored
// under older limits, and leaves out what it does not have. So a shape that goes both ways gets two schemas.
import type { OpenAPIObject } from '@nestjs/swagger';
import { orNull, type Schema } from '#contracts';

type Schemas = Record<string, Schema>;
export type Operation = Record<string, unknown> & {
  responses: Record<string, { headers?: object; content?: Record<string, { schema?: Schema }>; description?: string }>;
  security?: object[];
  requestBody?: { content: Record<string, { schema: Schema; example?: object }> };
};

const PREFIX = '#/components/schemas/';
/** Tells such a null from one that clears a field, or is a value. */
const NULL_IS_ABSENT = 'x-null-is-absent';
const LIMITS = /^(pattern|propertyNames|dependentSchemas|not|(min|max)(imum|Length|Items|Properties))$/;

export function operationsOf({ paths }: OpenAPIObject): { path: string; method: string; operation: Operation }[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries<Operation>(methods as Record<string, Operation>).map(([method, operation]) => ({
      path,
      method: method.toUpperCase(),
      operation,
    })),
  );
}

/** The document's schemas, each as it is used. Answers are pointed at theirs. `forTypes`: see `openApiDocument`. */
export function schemasByUse(document: OpenAPIObject, shapes: Schemas, forTypes: boolean): Schemas {
  const operations = operationsOf(document);
  const bodies = operations.map(({ operation }) => operation.requestBody);
  const contents = operations.flatMap(({ operation }) =>
    Object.values(operation.responses).flatMap(({ content = {} }) => Object.values(content)),
  );
  const [sent, answered] = [reachedFrom(bodies, shapes), reachedFrom(contents, shapes)];
  // In these, null is a change.
  const patches = namesIn(operations.map(({ method, operation }) => method === 'PATCH' && operation.requestBody));
  const answerName = (name: string): string => (sent.has(name) && !forTypes ? `${name}Output` : name);

  const schemas: Schemas = {};
  for (const [name, schema] of Object.entries(shapes)) {
    if (sent.has(name)) {
      const { dependentSchemas: _, ...own } = schema;
      const { not: __, ...plain } = own;
      schemas[name] = forTypes ? plain : patches.includes(name) ? own : withNulls(own);
    }
    if (answered.has(name)) schemas[answerName(name)] ??= asAnswer(schema, answerName);
  }
  if (!forTypes) for (const body of bodies) addConditions(body, shapes);
  for (const content of contents) content.schema &&= asAnswer(content.schema, answerName);
  return schemas;
}

/**
 * Conditions go on a route's body, and not on its shape. Where the shape is nested, as a hook is in a hooks file, they
 * would keep a tool that makes test data busy for minutes.
 */
function addConditions(body: Operation['requestBody'], shapes: Schemas): void {
  const content = body?.content['application/json'];
  const { dependentSchemas } = shapes[namesIn([content?.schema])[0] ?? ''] ?? {};
  if (content && dependentSchemas) content.schema = { ...content.schema, dependentSchemas };
}

function namesIn(value: unknown): string[] {
  return Array.from(JSON.stringify(value).matchAll(/"#\/components\/schemas\/(\w+)"/g), ([, name]) => name as string);
}

function reachedFrom(roots: unknown, shapes: Schemas): Set<string> {
  const found = new Set(namesIn(roots));
  for (const name of found) for (const inner of namesIn(shapes[name])) found.add(inner);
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

function asAnswer(schema: Schema, nameOf: (name: string) => string): Schema {
  const inner = (each: Schema): Schema => asAnswer(each, nameOf);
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
