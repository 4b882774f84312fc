import { createHash, randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { readAtMost } from '#contracts';

const MAX_BODY_BYTES = 1024 * 1024;
/** How long a ticket is valid. A browser can be slow to start on a busy computer. */
const TICKET_MS = 120_000;

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Checking `Host` stops DNS rebinding, and checking `Origin` stops requests from other pages. */
export function checkSender(method: string, headers: IncomingHttpHeaders, host: string): void {
  if (headers.host !== host) throw new HttpError(403, `Host must be ${host}`);
  // A browser omits `Origin` only when it reads.
  const isOwn = headers.origin === undefined ? method === 'GET' : headers.origin === `http://${host}`;
  if (!isOwn) throw new HttpError(403, `Origin must be http://${host}`);
}

const secret = (): string => randomBytes(32).toString('base64url');
/** Secrets are compared as hashes, which prevents timing attacks. */
const hash = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * The page gets a one-time ticket in its URL and redeems it for a bearer token. Only one window is signed in at a time:
 * a new ticket revokes the previous ticket and token.
 */
export class TicketAuth {
  private ticket?: { hash: string; endsAt: number };
  private token?: string;

  newTicket(now = Date.now()): string {
    const ticket = secret();
    this.ticket = { hash: hash(ticket), endsAt: now + TICKET_MS };
    this.token = undefined;
    return ticket;
  }

  redeem(ticket: string, now = Date.now()): string {
    if (this.ticket?.hash !== hash(ticket) || now > this.ticket.endsAt) {
      throw new HttpError(401, 'this ticket was used or has lapsed; close the window and open it again');
    }
    const token = secret();
    this.ticket = undefined;
    this.token = hash(`Bearer ${token}`);
    return token;
  }

  check(authorization = ''): void {
    if (hash(authorization) !== this.token) throw new HttpError(401, "only the companion's own window may ask this");
  }
}

export async function readBody(request: IncomingMessage, maxBytes = MAX_BODY_BYTES): Promise<string> {
  const tooLarge = new HttpError(413, `the request is larger than ${maxBytes} bytes`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge;
  const body = await readAtMost(request.iterator({ destroyOnReturn: false }), maxBytes);
  if (!body) throw tooLarge;
  return body.toString();
}
