import { isUtf8 } from 'node:buffer';
import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  SetMetadata,
} from '@nestjs/common';
import { ApiBody, ApiHeader, ApiQuery } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { invalidField, Json, type Limits, parseQuery, parseShape, toJsonSchema, type Shape } from '#contracts';
import { needsAField, refTo, Refuses } from './documentation.js';

declare module 'fastify' {
  interface FastifyInstance {
    limits: Limits;
  }
}

type Query = Record<string, string | string[]>;

/** No body reads as an empty object, so that the error names the fields that are missing. */
export function bodyOf(request: FastifyRequest): Buffer {
  const body = request.body as Buffer | undefined;
  return body?.length ? body : Buffer.from('{}');
}

export function jsonBodyOf(request: FastifyRequest, maxValues?: number): Json {
  const { jsonDepth, jsonValues } = request.server.limits;
  return Json.parse(bodyOf(request), jsonDepth, maxValues ?? jsonValues);
}

export function queryOf<Value>(shape: Shape<Value>, request: FastifyRequest): Value {
  return parseQuery(shape, request.query as Query);
}

export function TakesBody(shape: Shape<object>): MethodDecorator {
  return applyDecorators(
    ApiBody({ required: needsAField(shape), schema: refTo(shape, { closed: true }) }),
    Refuses('invalid_json', 'invalid_request', 'too_large', 'unsupported_media_type'),
  );
}

export function TakesQuery(shape: Shape<object>): MethodDecorator {
  const { properties, required = [] } = toJsonSchema(shape, { strict: true });
  const parameters = Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as { description: string };
    const isRequired = required.includes(name);
    // An empty value is absent.
    return ApiQuery({ name, description, required: isRequired, schema, ...(!isRequired && { allowEmptyValue: true }) });
  });
  return applyDecorators(...parameters, SetMetadata(READS_QUERY, true), Refuses('invalid_request'));
}

/** The request's body, validated. In a PATCH, null clears a field and is refused where it cannot. */
export function Input(shape: Shape<object>, maxValues?: number): ParameterDecorator {
  return requestParameter(TakesBody(shape), (request) =>
    parseShape(shape, jsonBodyOf(request, maxValues), {
      keepNull: request.method === 'PATCH',
    }),
  );
}

/** The request's query string, validated. */
export function QueryInput(shape: Shape<object>): ParameterDecorator {
  return requestParameter(TakesQuery(shape), (request) => queryOf(shape, request));
}

/** Makes a decorator that reads a parameter from the request, and describes its route with `document`. */
export function requestParameter(
  document: MethodDecorator,
  read: (request: FastifyRequest) => object,
): ParameterDecorator {
  const onMethod: ParameterDecorator = (target, key) =>
    void document(target, key as string, Object.getOwnPropertyDescriptor(target, key as string) as PropertyDescriptor);
  return createParamDecorator(
    (_: unknown, context: ExecutionContext) => read(context.switchToHttp().getRequest()),
    [onMethod],
  )();
}

export function headerText(request: FastifyRequest, name: string): string | undefined {
  const value = request.headers[name];
  return typeof value === 'string' ? decodeHeader(value) : undefined;
}

/** Node reads a header's bytes as Latin-1; most clients mean UTF-8. */
export function decodeHeader(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

const READS_QUERY = 'hookline:reads-query';

/** Ignoring a parameter such as `dryRun` would make a change that the caller meant only to try. */
export const refuseUnexpectedQuery: CanActivate = {
  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const onlyReads = request.method === 'GET' || request.method === 'HEAD';
    if (!onlyReads && !Reflect.getMetadata(READS_QUERY, context.getHandler())) refuseQuery(request);
    return true;
  },
};

export function refuseQuery({ query }: FastifyRequest, known: string[] = []): void {
  const name = Object.keys(query as object)
    .find((each) => !known.includes(each))
    ?.slice(0, 100);
  if (name === undefined) return;
  const but = known.length > 0 ? ` but ${known.join(' and ')}` : '';
  throw invalidField(name, `this route takes no query parameters${but}; remove ${JSON.stringify(name)}`);
}

export const MAX_IDEMPOTENCY_KEY = 255;

export function TakesIdempotencyKey(): MethodDecorator {
  return ApiHeader({
    name: 'Idempotency-Key',
    required: false,
    schema: { type: 'string', maxLength: MAX_IDEMPOTENCY_KEY },
    description: 'Makes it safe to send the request again for 24 hours.',
  });
}

export function idempotencyKeyOf(request: FastifyRequest): string | undefined {
  const key = headerText(request, 'idempotency-key');
  if (key && key.length > MAX_IDEMPOTENCY_KEY) {
    throw invalidField('Idempotency-Key', `Idempotency-Key must be at most ${MAX_IDEMPOTENCY_KEY} characters`);
  }
  return key || undefined;
}

/** An idempotency key that no other owner shares, and no other customer. */
export function scopedIdempotencyKey(ownerId: string, customerId: string | undefined, key: string): string {
  return `${ownerId}${customerId === undefined ? '' : JSON.stringify(customerId)}:${key}`;
}
