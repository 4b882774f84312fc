import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '#contracts';
import type { Credentials } from '../../link/connection.js';
import { Refusal } from '../../refusal.js';
import type { CompanionAction, CompanionView } from '../view.js';
import { Admission, checkSender, readBody, RequestRefused } from './guards.js';
import type { PageFiles } from './page-files.js';
import { givesConsent, isChatRoute, relay } from './relay.js';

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

export interface EndpointHost {
  files: PageFiles;
  gateway: Pick<Credentials, 'url' | 'apiKey'>;
  view(): CompanionView;
  act(action: CompanionAction): Promise<void>;
  /** Whether the last click or key press may have come from a run's desktop tools, and not from the user. */
  mayBeRun(): boolean;
}

/** The HTTP server on loopback that serves the companion's page and its requests. */
export class Endpoint {
  private readonly admission = new Admission();
  /** The open view streams, each with the last line that it was sent. */
  private readonly viewers = new Map<ServerResponse, string>();
  /** The page's saved conversation state. It is kept here so that it outlives the window and is never on disk. */
  private chat = 'null';
  private address = '';
  private readonly server = createServer({ headersTimeout: 10_000, requestTimeout: 30_000 }, (request, response) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value);
    this.serve(request, response).catch((error: unknown) => refuse(response, error));
  });

  constructor(private readonly host: EndpointHost) {}

  async listen(): Promise<void> {
    this.server.maxConnections = MAX_CONNECTIONS;
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.address = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** A URL with a new one-time ticket, which opens the page. */
  invite(): string {
    return `http://${this.address}/#${this.admission.newTicket()}`;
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
    if (!target.startsWith('/')) throw new RequestRefused(400, 'the target must be a path');
    const url = new URL(`http://${this.address}${target}`);
    const route = `${method} ${url.pathname}`;
    const file = method === 'GET' && this.host.files.get(url.pathname);
    if (file) return void response.writeHead(200, { 'content-type': file.type }).end(file.bytes);
    if (route === 'POST /local/token') {
      const token = this.admission.trade(await readBody(request, MAX_SMALL_BYTES));
      return answer(response, 200, JSON.stringify(token));
    }
    this.admission.check(headers.authorization);
    if (givesConsent(method, url.pathname)) this.checkIsUser();
    if (isChatRoute(method, url.pathname)) return relay(request, response, url, this.host.gateway);
    if (route === 'GET /local/view') return this.addViewer(response);
    if (route === 'GET /local/chat') return answer(response, 200, this.chat);
    if (route === 'POST /local/chat') this.chat = JSON.stringify(parse(await readBody(request)));
    else if (route === 'POST /local/actions') await this.act(actionIn(await readBody(request, MAX_SMALL_BYTES)));
    else throw new RequestRefused(404, `the companion has no route ${route}`);
    answer(response, 200, 'null');
  }

  /** Only the actions that share more need to come from the user. */
  private act(request: CompanionAction): Promise<void> {
    if (request.action === 'connect' || request.action === 'point') this.checkIsUser();
    return this.host.act(request);
  }

  private checkIsUser(): void {
    if (this.host.mayBeRun()) {
      throw new RequestRefused(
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
  try {
    return JSON.parse(text);
  } catch {
    throw new RequestRefused(400, 'the body is not JSON');
  }
}

function actionIn(text: string): CompanionAction {
  const { action, source } = { ...(parse(text) as Record<string, unknown>) };
  if (action === 'pause' || action === 'resume' || action === 'point' || action === 'quit') return { action };
  if ((action === 'connect' || action === 'disconnect') && typeof source === 'string') return { action, source };
  throw new RequestRefused(400, 'action must be pause, resume, point or quit, or connect or disconnect with a source');
}

function answer(response: ServerResponse, status: number, json: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(json);
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const status = error instanceof RequestRefused ? error.status : error instanceof Refusal ? 400 : 500;
  answer(response, status, JSON.stringify({ status, detail: messageOf(error) }));
}
