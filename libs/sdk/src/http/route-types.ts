// The types of each route's arguments and answer, derived from the OpenAPI document.
import type { paths } from '../generated/api.js';
import type { CallOptions } from './transport.js';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

type Operation<M extends Method, Route extends keyof paths> = paths[Route][Lowercase<M>];

export type RouteOf<M extends Method> = {
  [Route in keyof paths]: Operation<M, Route> extends { responses: unknown } ? Route : never;
}[keyof paths];

type JsonOf<Part> = Part extends { content: { 'application/json': infer Body } } ? Body : undefined;

type BodyOf<Op> = Op extends { requestBody: infer Body }
  ? { body: JsonOf<Body> }
  : { body?: Op extends { requestBody?: infer Body } ? JsonOf<Body> : undefined };

export type AnswerOf<M extends Method, Route extends keyof paths> =
  Operation<M, Route> extends { responses: infer All } ? JsonOf<All[keyof All & (200 | 201 | 202 | 204)]> : never;

type OptionsOf<Op> = CallOptions &
  BodyOf<Op> &
  (Op extends { parameters: infer All } ? Omit<All, 'header' | 'cookie'> : never) & { idempotencyKey?: string };

/** The options of a request, which may be left out if the route requires none. */
export type ArgumentsOf<M extends Method, Route extends keyof paths> =
  {} extends OptionsOf<Operation<M, Route>>
    ? [options?: OptionsOf<Operation<M, Route>>]
    : [options: OptionsOf<Operation<M, Route>>];

/** Routes that answer in pages. `/v1/events/follow` is left out, because it has no last page. */
export type ListRoute = Exclude<
  { [Route in RouteOf<'GET'>]: AnswerOf<'GET', Route> extends { items: unknown[] } ? Route : never }[RouteOf<'GET'>],
  '/v1/events/follow'
>;

export type ItemOf<Route extends keyof paths> = AnswerOf<'GET', Route> extends { items: (infer Item)[] } ? Item : never;

export type FollowQuery = Omit<NonNullable<paths['/v1/events/follow']['get']['parameters']['query']>, 'wait'>;
