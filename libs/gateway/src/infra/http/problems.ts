import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  type FieldError,
  Integer,
  item,
  List,
  errorMessage,
  OneOf,
  Problem,
  PROBLEM_STATUS,
  type ProblemCode,
  stringify,
  Text,
} from '#contracts';
import { Pacer } from '#hooks';
import { DATABASE_FAULTS, type DatabaseFault, faultOf, isDatabaseUnavailable, type Log, type Metrics } from '#platform';

export const PROBLEM_TYPE = 'application/problem+json';

/** The body of a 200 to send in place of a refusal, or undefined to refuse as usual. */
export type Fallback = (
  problem: Problem,
  caller: FastifyRequest['caller'],
  reply: FastifyReply,
) => Promise<object | undefined>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Makes the body of a refusal, on a route whose clients expect another service's errors. */
    errorBody?: (problem: Problem, request: FastifyRequest) => object;
  }
}

export class FieldErrorDto {
  @Text({ description: 'Where in the request, such as `config.url`.' })
  path!: string;

  @Text({ description: 'What is wrong there.' })
  message!: string;
}

/** RFC 9457. */
export class ProblemDto {
  @Text({ description: 'Always `about:blank`; use `code`.' })
  type!: string;

  @Text({ description: 'The name of the HTTP status.' })
  title!: string;

  @Integer({ description: 'The HTTP status.' })
  status!: number;

  @OneOf({ description: 'Stable, for programs.', values: Object.keys(PROBLEM_STATUS) })
  code!: ProblemCode;

  @Text({ description: 'What was wrong, and what to do.' })
  detail!: string;

  @List({ description: 'The fields at fault.', of: item.nested(() => FieldErrorDto), optional: true })
  errors?: FieldError[];
}

export function problemDto({ status, code, message, errors }: Problem): ProblemDto {
  return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, code, detail: message, errors };
}

/** For a request that may well work in a second. */
export function tryLater(detail: string): Problem {
  return new Problem('unavailable', detail, { retryAfterSeconds: 1 });
}

export function databaseUnavailable(fault: DatabaseFault = 'not_answering'): Problem {
  return tryLater(`${DATABASE_FAULTS[fault].description}; try again shortly`);
}

export function bodyTooLarge(limit: number): Problem {
  return new Problem('too_large', `the body is larger than ${limit} bytes; send less at once`);
}

const PROXY_ADVICE =
  "a model's base URL ends in /v1/proxy/<connection>, and an MCP server's in /v1/proxy/<connection>/mcp";
const MEANT_FOR_PROXY = /\/(?:chat\/completions|responses|embeddings|v1\/messages|mcp|v1\/proxy\/[^/]+)$/;

export function noRoute(request: FastifyRequest): Problem {
  const path = pathOf(request);
  const advice = MEANT_FOR_PROXY.test(path) ? PROXY_ADVICE : '/docs lists them';
  return new Problem('not_found', `there is no route ${request.method} ${path.slice(0, 200)}; ${advice}`);
}

/** Anthropic's path for messages is also that of Hookline's own. */
export function refuseAnthropicClient({ headers, routeOptions }: FastifyRequest): void {
  if (headers['anthropic-version'] === undefined || routeOptions.url !== '/v1/messages') return;
  throw new Problem('not_found', `this route is not Anthropic's; ${PROXY_ADVICE}`);
}

function problemOf(error: unknown, request: FastifyRequest): Problem | undefined {
  if (error instanceof Problem) return error;
  const { code, statusCode } = error as { code?: string; statusCode?: number };
  const status = error instanceof HttpException ? error.getStatus() : statusCode;
  if (status === 404 || status === 414) return noRoute(request);
  if (status === 413) return bodyTooLarge(request.routeOptions.bodyLimit);
  if (status === 415)
    return new Problem('unsupported_media_type', 'send the body as JSON, with Content-Type: application/json');
  if (code === 'FST_ERR_BAD_URL') {
    return new Problem('invalid_request', 'the address is not valid percent-encoded UTF-8; write a "%" itself as %25');
  }
  if (status === 400) return new Problem('invalid_request', errorMessage(error).slice(0, 300));
  return isDatabaseUnavailable(error) ? databaseUnavailable(faultOf(error)) : undefined;
}

/** What the caller is told of an error. One that is not expected is logged. */
export function toProblem(error: unknown, request: FastifyRequest, log: Log): Problem {
  const problem = problemOf(error, request);
  if (problem) return problem;
  log.error({ err: error, requestId: request.id, tenantId: request.caller?.tenantId }, 'a request failed');
  return new Problem('internal', `the server failed; its log has the cause under request ${request.id}`);
}

export function pathOf(request: FastifyRequest): string {
  return request.url.split('?', 1)[0] as string;
}

/** The one place where errors become HTTP. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    this.send(error, http.getRequest(), http.getResponse());
  }

  send(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const problem = toProblem(error, request, this.log);
    this.metrics.refusals.inc({ code: problem.code });
    if (reply.sent || reply.raw.headersSent) return void reply.raw.destroy();
    if (request.fallback) void sendFallback(problem, request, reply);
    else sendProblem(problem, request, reply);
  }
}

function problemHeaders({ code, retryAfterSeconds }: Problem): Record<string, string | number> {
  const retry = retryAfterSeconds !== undefined && { 'retry-after': retryAfterSeconds };
  return { ...retry, ...(code === 'unauthorized' && { 'www-authenticate': 'Bearer' }) };
}

function sendProblem(problem: Problem, request: FastifyRequest, reply: FastifyReply): void {
  reply.headers(problemHeaders(problem));
  const foreign = request.routeOptions.config.errorBody?.(problem, request);
  reply.code(problem.status).type(foreign ? 'application/json' : PROBLEM_TYPE);
  sendRefusal(request, reply, Buffer.from(JSON.stringify(foreign ?? problemDto(problem))));
}

async function sendFallback(problem: Problem, request: FastifyRequest, reply: FastifyReply): Promise<void> {
  const answer = await request.fallback?.(problem, request.caller, reply);
  if (!answer) return sendProblem(problem, request, reply);
  sendRefusal(request, reply.code(200).type('application/json; charset=utf-8'), Buffer.from(stringify(answer)));
}

/** For what Node refuses before there is a request. */
export function answerClientError(error: Error & { code?: string }, socket: Socket): void {
  // Each further piece of a request that was already refused is reported again.
  if (socket.writableEnded && error.code?.startsWith('HPE_')) return;
  if (!socket.writable || error.code === 'ECONNRESET') return void socket.destroy();
  let problem = new Problem(
    'invalid_request',
    'the request is not valid HTTP; check its headers, and that the address starts with http://',
  );
  if (error.code === 'HPE_HEADER_OVERFLOW')
    problem = new Problem('headers_too_large', 'the address and headers are larger than 16 KiB');
  if (error.code === 'ERR_HTTP_REQUEST_TIMEOUT')
    problem = new Problem('request_timeout', 'the request took too long to arrive');
  writeProblem(socket, problem);
  closeSoon(socket);
}

/** Answers on a connection that Fastify does not have, and ends it. */
export function writeProblem(socket: Socket, problem: Problem): void {
  const body = JSON.stringify(problemDto(problem));
  const headers = { connection: 'close', 'content-type': PROBLEM_TYPE, ...problemHeaders(problem) };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const head = [`HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}`, ...lines];
  socket.end(`${head.join('\r\n')}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

export function overloaded(detail: string): Problem {
  return tryLater(`${detail}; nothing was stored, so send it again shortly`);
}

// Closing a socket with unread bytes resets it, and a client that is still writing then never sees the answer.

const LINGER_MS = 10_000;

/** Sends a refusal at once, but keeps a connection that is to close open until the rest of the request has come. */
function sendRefusal({ raw }: FastifyRequest, reply: FastifyReply, body: Buffer): void {
  const closes = !reply.raw.shouldKeepAlive || reply.getHeader('connection') === 'close';
  const isArriving = !raw.complete && !raw.destroyed;
  if (isArriving) discardInTurns(raw);
  if (!closes || !isArriving) return void reply.send(body);
  const response = new PassThrough();
  response.write(body);
  raw.once('end', () => response.end());
  closeSoon(raw.socket);
  void reply.header('content-length', body.length).send(response);
}

/** Node would read megabytes from each refused request in one turn of the event loop, and so keep others waiting. */
function discardInTurns(request: IncomingMessage): void {
  const pacer = new Pacer('refused requests', true);
  request.on('data', () => {
    request.pause();
    void pacer.pause().then(() => request.resume());
  });
  request.resume();
}

function closeSoon(socket: Socket): void {
  const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref();
  socket.once('close', () => clearTimeout(timer));
}

/** The database is unavailable or a queue is full, so the same call may work later. */
export function isTransient(error: unknown): boolean {
  return error instanceof Problem ? error.status === 429 || error.status === 503 : isDatabaseUnavailable(error);
}
