import createClient, { type ClientPathsWithMethod, type MaybeOptionalInit, type MethodResponse } from 'openapi-fetch';
import type { HooklineClient, paths, Schemas } from '#sdk';
import { parseExact, stringifyExact } from './exact.js';

export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';
export type PathOf<M extends Method> = ClientPathsWithMethod<HooklineClient, M>;
export type Answer<M extends Method, P extends PathOf<M>> = MethodResponse<HooklineClient, M, P>;
export type Init<M extends Method, P extends PathOf<M>> = MaybeOptionalInit<paths[P], M>;
type InitArguments<Given> = undefined extends Given ? [init?: Given] : [init: Given];

/** How the API ends "no … was found". It suits an id that was typed, and here one was clicked. */
const LIST_ADVICE = /; list them to see which exist$/;

/** A refusal, or with the status 0 no answer at all. Its message is for the user. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Partial<Schemas['Problem']>,
  ) {
    super(
      problem.detail?.replace(LIST_ADVICE, '. It may have been deleted or erased.') ?? `Hookline answered ${status}`,
    );
  }
}

/** Sent with every request. A form on another site cannot set the first, which is what makes the cookie count. */
export const requestHeaders: Record<string, string> = { 'hookline-dashboard': '1' };

/** Says `signed-out` when the cookie has stopped working. */
export const refusals = new EventTarget();

/** How many edits this tab has saved. */
export const edits = { saved: 0 };

// Left to itself, a browser answers from its disk after Back, and keeps erased text there.
const client = createClient<paths>({
  baseUrl: globalThis.location?.origin,
  bodySerializer: stringifyExact,
  cache: 'no-store',
});

const VERSION = Symbol('version');

/** Marks a request's body as an edit of that version, so that the server refuses it if there is a newer one. */
export function basedOn<Body extends object>(stored: object, body: Body): Body {
  return { ...body, [VERSION]: (stored as { updatedAt?: string | null }).updatedAt };
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** Calls any route, and throws an ApiError unless it succeeds. */
export async function call<M extends Method, P extends PathOf<M>>(
  method: M,
  path: P,
  ...[init]: InitArguments<Init<M, P>>
): Promise<Answer<M, P>> {
  const given = (init ?? {}) as { headers?: object; signal?: AbortSignal; body?: { [VERSION]?: string } };
  const version = given.body?.[VERSION];
  const headers = { ...requestHeaders, ...(version && { 'if-match': `"${version}"` }), ...given.headers };
  const options = { ...given, headers, parseAs: 'text' };
  const request = client.request as (
    ...all: unknown[]
  ) => Promise<{ data?: string; error?: unknown; response: Response }>;
  const { data, error, response } = await request(method, path, options).catch((cause: unknown) => {
    if (given.signal?.aborted) throw cause;
    throw new ApiError(0, { detail: 'Hookline cannot be reached. Check that it is running.' });
  });
  if (response.status === 401 && path !== '/v1/sign-in') refusals.dispatchEvent(new Event('signed-out'));
  if (!response.ok) throw new ApiError(response.status, typeof error === 'object' && error ? error : {});
  if (method === 'patch' || method === 'put') edits.saved++;
  return (data ? parseExact(data) : null) as Answer<M, P>;
}
