import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { errorMessage, tryParseJson } from '#contracts';
import { CommandError, networkErrorReason } from '#contracts/command';
import type { Credentials } from '../../link/connection.js';
import type { CompanionAction, CompanionView } from '../view.js';
import { checkSender, HttpError, readBody, TicketAuth } from './guards.js';

const MAX_SMALL_BYTES = 16 * 1024;
const MAX_CONNECTIONS = 64;
const HEADERS = new Map(
  Object.entries({
    'content-security-policy':
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  }),
);

const CHAT_ROUTES = [
  /^GET \/v1\/(me|agent-names)$/,
  /^POST \/v1\/agents\/[^/]+\/warm$/,
  /^POST \/v1\/runs(\/\w+\/(cancel|plan))?$/,
  /^GET \/v1\/runs\/\w+\/stream$/,
  /^GET \/v1\/approvals\/\w+$/,
  /^POST \/v1\/approvals\/\w+\/decision$/,
];

const PAGE_FOLDER = fileURLToPath(new URL('../../../../../companion', import.meta.url));
const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

export interface CompanionServerHost {
  files: PageFiles;
  gateway: Pick<Credentials, 'url' | 'apiKey'>;
  view(): CompanionView;
  act(action: CompanionAction): Promise<void>;
  /** Whether the last click or key press may have come from a run's desktop tools, and not from the user. */
  mayBeSyntheticInput(): boolean;
}

/** The HTTP server on loopback that serves the companion's page and its requests. */
export class CompanionServer {
  private readonly auth = new TicketAuth();
  /** The open view streams, each with the last line that it was sent. */
  private readonly viewers = new Map<ServerResponse, string>();
  /** The page's saved conversation state. It is kept here so that it outlives the window and is never on disk. */
  private chat = 'null';
  private address = '';
  private readonly server = createServer({ headersTimeout: 10_000, requestTimeout: 30_000 }, (request, response) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value);
    this.serve(request, response).catch((error: unknown) => sendError(response, error));
  });

  constructor(private readonly host: CompanionServerHost) {}

  async listen(): Promise<void> {
    this.server.maxConnections = MAX_CONNECTIONS;
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.address = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** A URL with a new one-time ticket, which opens the page. */
  createPageUrl(): string {
    return `http://${this.address}/#${this.auth.newTicket()}`;
  }

  /** Sends the view to every stream that does not have its latest version. */
  changed(): void {
    if (this.viewers.size === 0) return;
    const line = `${JSON.stringify(this.host.view())}\n`;
    for (const [viewer, last] of this.viewers) {
      if (line === last || viewer.writableNeedDrain) continue;
      this.viewers.set(viewer, line);
      viewer.write(line);
    }
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', headers, url: target = '' } = request;
    checkSender(method, headers, this.address);
    if (!target.startsWith('/')) throw new HttpError(400, 'the target must be a path');
    const url = new URL(`http://${this.address}${target}`);
    const route = `${method} ${url.pathname}`;
    const file = method === 'GET' && this.host.files.get(url.pathname);
    if (file) return void response.writeHead(200, { 'content-type': file.type }).end(file.bytes);
    if (route === 'POST /local/token') {
      const token = this.auth.redeem(await readBody(request, MAX_SMALL_BYTES));
      return sendJson(response, 200, JSON.stringify(token));
    }
    this.auth.check(headers.authorization);
    if (needsUserConsent(method, url.pathname)) this.checkIsUser();
    if (CHAT_ROUTES.some((chatRoute) => chatRoute.test(route))) return relay(request, response, url, this.host.gateway);
    if (route === 'GET /local/view') return this.addViewer(response);
    if (route === 'GET /local/chat') return sendJson(response, 200, this.chat);
    if (route === 'POST /local/chat') this.chat = JSON.stringify(parse(await readBody(request)));
    else if (route === 'POST /local/actions') await this.act(parseAction(await readBody(request, MAX_SMALL_BYTES)));
    else throw new HttpError(404, `the companion has no route ${route}`);
    sendJson(response, 200, 'null');
  }

  /** Only the actions that share more need to come from the user. */
  private act(request: CompanionAction): Promise<void> {
    if (request.action === 'connect' || request.action === 'point') this.checkIsUser();
    return this.host.act(request);
  }

  private checkIsUser(): void {
    if (this.host.mayBeSyntheticInput()) {
      throw new HttpError(
        409,
        'an agent is using the pointer or the keyboard; try again in a moment, or stop it first',
      );
    }
  }

  /** Streams the view: one line of JSON at once, and another for each change. */
  private addViewer(response: ServerResponse): void {
    this.viewers.set(response.writeHead(200, { 'content-type': 'application/x-ndjson' }), '');
    response.once('close', () => this.viewers.delete(response)).on('drain', () => this.changed());
    this.changed();
  }
}

function parse(text: string): unknown {
  const value = tryParseJson(text);
  if (value === undefined) throw new HttpError(400, 'the body is not JSON');
  return value;
}

function parseAction(text: string): CompanionAction {
  const { action, source } = { ...(parse(text) as Record<string, unknown>) };
  if (action === 'pause' || action === 'resume' || action === 'point' || action === 'quit') return { action };
  if ((action === 'connect' || action === 'disconnect') && typeof source === 'string') return { action, source };
  throw new HttpError(400, 'action must be pause, resume, point or quit, or connect or disconnect with a source');
}

function sendJson(response: ServerResponse, status: number, json: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(json);
}

function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const status = error instanceof HttpError ? error.status : error instanceof CommandError ? 400 : 500;
  sendJson(response, status, JSON.stringify({ status, detail: errorMessage(error) }));
}

/** Whether the request starts a run, or decides on a run's plan or approval. */
function needsUserConsent(method: string, path: string): boolean {
  return method === 'POST' && /^\/v1\/(runs(\/\w+\/plan)?|approvals\/\w+\/decision)$/.test(path);
}

/** Forwards a chat request to the gateway with the device's key, and streams the response back. */
async function relay(
  request: IncomingMessage,
  response: ServerResponse,
  { pathname, search }: URL,
  { url, apiKey }: Pick<Credentials, 'url' | 'apiKey'>,
): Promise<void> {
  const body = await readBody(request);
  const idempotencyKey = request.headers['idempotency-key'];
  const leaving = new AbortController();
  response.once('close', () => leaving.abort());
  // oxlint-disable-next-line no-restricted-globals -- the user's own machine calls the address that they gave
  const upstream = await fetch(`${url}${pathname}${search}`, {
    method: request.method,
    headers: {
      authorization: `Bearer ${apiKey}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(typeof idempotencyKey === 'string' && { 'idempotency-key': idempotencyKey }),
    },
    body: (request.method === 'POST' && body) || undefined,
    redirect: 'manual',
    signal: leaving.signal,
  }).catch((error: Error) => {
    throw new HttpError(502, `no answer from ${url} (${networkErrorReason(error)})`);
  });
  const isStream = upstream.headers.get('content-type')?.startsWith('text/event-stream');
  response.writeHead(upstream.status, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
  response.flushHeaders();
  await pipeline(upstream.body ?? [], response);
}

export type PageFiles = ReadonlyMap<string, { type: string; bytes: Buffer }>;

/** Reads the page's files into a map by URL path. They are read up front, so no request ever reaches the disk. */
export async function readPageFiles(): Promise<PageFiles> {
  const names = await readdir(PAGE_FOLDER, { recursive: true }).catch((): string[] => []);
  if (!names.includes('index.html'))
    throw new CommandError(`the companion's page is not in ${PAGE_FOLDER}; run npm run build`);
  const files = new Map<string, { type: string; bytes: Buffer }>();
  for (const name of names) {
    const type = CONTENT_TYPES[extname(name)];
    const path = name === 'index.html' ? '/' : `/${name.replaceAll('\\', '/')}`;
    if (type) files.set(path, { type, bytes: await readFile(join(PAGE_FOLDER, name)) });
  }
  return files;
}
