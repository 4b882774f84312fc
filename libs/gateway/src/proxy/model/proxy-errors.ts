import type { FastifyRequest } from 'fastify';
import type { Problem } from '#contracts';
import { anthropicError, Blocked, openAiError, type ProxyError } from '#proxy';
import { refusalMessage } from '../exchange.js';

export function proxyError(problem: Problem): ProxyError {
  const { status, code } = problem;
  return { status, code: problem instanceof Blocked ? 'blocked' : code, message: refusalMessage(problem) };
}

/** A refusal in the shape that the caller's client knows. It may come before the connection has been looked up. */
export function errorBody(problem: Problem, { headers, routeOptions }: FastifyRequest): object {
  const isAnthropic = headers['anthropic-version'] !== undefined || /\/v1\/m/.test(routeOptions.url ?? '');
  return (isAnthropic ? anthropicError : openAiError)(proxyError(problem));
}
