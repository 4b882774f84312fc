import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiExtension, ApiOperation, ApiResponse } from '@nestjs/swagger';
import { nestedShapes, type ProblemCode, schemaName, schemaOf, type Shape } from '#contracts';

export const REFUSES = 'x-refuses-';

const components = new Map<string, object>();

/** Adds a shape to the OpenAPI document. What callers send is `closed`: an unknown field in it is refused. */
export function refTo(shape: Shape<object>, { closed = false } = {}): { $ref: string } {
  for (const each of [shape, ...nestedShapes(shape)]) {
    // One that is also returned stays open, so that a field added later breaks no client.
    if (!closed || !components.has(schemaName(each))) components.set(schemaName(each), schemaOf(each, { closed }));
  }
  return { $ref: `#/components/schemas/${schemaName(shape)}` };
}

export function componentSchemas(): Record<string, object> {
  return Object.fromEntries([...components].toSorted(([a], [b]) => (a < b ? -1 : 1)));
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
