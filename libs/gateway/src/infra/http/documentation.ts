import { isDeepStrictEqual } from 'node:util';
import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiExtension, ApiOperation, ApiResponse } from '@nestjs/swagger';
import {
  nestedShapes,
  orNull,
  type ProblemCode,
  type Schema,
  schemaName,
  toJsonSchema,
  type Shape,
  withFields,
} from '#contracts';

export const REFUSES = 'x-refuses-';

/** The schemas are made when the document is asked for, which most processes never are. */
const components = new Map<string, () => Schema>();
const shapes = new Map<string, Shape<object>>();

/** Adds a shape to the OpenAPI document. What callers send is `closed`: an unknown field in it is refused. */
export function refTo(shape: Shape<object>, { closed = false } = {}): { $ref: string } {
  for (const each of [shape, ...nestedShapes(shape)]) {
    claimName(each);
    const name = schemaName(each);
    if (closed || !components.has(name))
      components.set(name, () => ({ ...toJsonSchema(each, { closed, strict: true }) }));
  }
  return { $ref: `#/components/schemas/${schemaName(shape)}` };
}

interface Kind {
  name: string;
  config: Shape<object>;
  /** Only a hook's kind has these. */
  modes?: readonly string[];
  defaultMode?: string;
}

/** For a `config` field. The dashboard and the command line rely on its choices being in the order of the kinds. */
export function configChoices(kinds: readonly Kind[]): Schema {
  return { anyOf: kinds.map(({ config }) => refTo(config, { closed: true })) };
}

/** Ties each kind to its own `config` and modes. */
export function oneOfKinds(kinds: readonly Kind[]): Schema {
  const choices = kinds.map(({ name, config, modes, defaultMode }) => {
    const own = refTo(config, { closed: true });
    const needsConfig = needsAField(config);
    return {
      ...withFields({
        kind: { const: name },
        config: needsConfig ? own : orNull(own),
        ...(modes && { mode: { enum: defaultMode ? [...modes, null] : modes } }),
      }),
      required: ['kind', ...(needsConfig ? ['config'] : []), ...(modes && !defaultMode ? ['mode'] : [])],
    };
  });
  return { oneOf: choices };
}

/** Whether an empty object is invalid for the shape. A schema with `not` needs one of several fields. */
export function needsAField(shape: Shape<object>): boolean {
  const schema = toJsonSchema(shape, { strict: true });
  return 'required' in schema || 'not' in schema;
}

/** The document knows a shape by its class's name, so another of that name would silently take its place. */
function claimName(shape: Shape<object>): void {
  const name = schemaName(shape);
  const owner = shapes.get(name) ?? shape;
  if (owner !== shape && !isDeepStrictEqual(toJsonSchema(owner), toJsonSchema(shape))) {
    throw new Error(`two different shapes are named ${name}; rename one`);
  }
  shapes.set(name, owner);
}

export function componentSchemas(): Record<string, Schema> {
  return Object.fromEntries(
    [...components].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([name, make]) => [name, make()]),
  );
}

/** Marks the errors that a route can answer; the document's builder gathers them by status. */
export function Refuses(...codes: ProblemCode[]): MethodDecorator {
  return applyDecorators(...codes.map((code) => ApiExtension(`${REFUSES}${code}`, true)));
}

export interface Documentation {
  summary: string;
  description?: string;
  /** Unset: 200, or 204 when nothing is returned. */
  status?: number;
  returns?: Shape<object>;
  refuses?: ProblemCode[];
}

export function Documented({
  summary,
  description,
  returns,
  status = returns ? 200 : 204,
  refuses = [],
}: Documentation): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary, description }),
    ApiResponse({
      status,
      description: returns ? schemaName(returns) : 'Done.',
      ...(returns && { schema: refTo(returns) }),
    }),
    Refuses(...refuses),
  );
}
