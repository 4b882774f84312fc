import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';

export type EgressErrorKind =
  | 'refused-address'
  | 'dns'
  | 'connect'
  | 'tls'
  | 'timeout'
  | 'reset'
  | 'aborted'
  | 'protocol';

/** A request that got no whole response. The message names the host, never the path, query or credentials. */
export class EgressError extends Error {
  override readonly name = 'EgressError';
  /** The receiver may have got the request. */
  maybeSent = false;
  /** These three are set if the response had begun. `body` is the part that had arrived. */
  status?: number;
  headers?: Record<string, string | string[] | undefined>;
  body?: Buffer;
  /** The server's certificate does not lead to a trusted authority. Nothing was sent. */
  isUnknownAuthority = false;

  constructor(
    readonly kind: EgressErrorKind,
    message: string,
    /** In place of a message that speaks of the operator's settings, egress proxy or machine. */
    private readonly customerMessage?: string,
  ) {
    super(message);
  }

  /** As a tenant's customer may read it. */
  forCustomer(): EgressError {
    return this.customerMessage === undefined ? this : new EgressError(this.kind, this.customerMessage);
  }
}

// Messages are built from error codes alone: the original texts can quote the peer or name internal addresses.

const CONNECT_CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused; check that the server is listening on that port',
  EHOSTUNREACH: 'the host is unreachable',
  ENETUNREACH: 'the network is unreachable',
  ETIMEDOUT: 'the host did not respond',
  UND_ERR_CONNECT_TIMEOUT: 'the host did not respond',
  EMFILE: 'this server has too many open files',
};

const AUTHORITY_CAUSES: Record<string, string> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: 'its certificate is self-signed',
  SELF_SIGNED_CERT_IN_CHAIN: 'its certificate comes from an authority that is not trusted',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'its certificate comes from an authority that is not trusted',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'its certificate has an unknown issuer; is an intermediate certificate missing?',
};

/** By the name of the alert that the server sent. What precedes it in the code differs between versions of OpenSSL. */
const ALERT_CAUSES: Record<string, string> = {
  CERTIFICATE_REQUIRED: 'it requires a client certificate',
  UNKNOWN_CA: 'it does not trust the authority of the client certificate',
  BAD_CERTIFICATE: 'it requires a client certificate, or refused the one that it got',
  CERTIFICATE_UNKNOWN: 'it refused the client certificate',
  CERTIFICATE_EXPIRED: 'the client certificate has expired',
  CERTIFICATE_REVOKED: 'the client certificate has been revoked',
  HANDSHAKE_FAILURE: 'it refused the handshake; does it require a client certificate?',
};

const TLS_CAUSES: Record<string, string> = {
  ...AUTHORITY_CAUSES,
  CERT_HAS_EXPIRED: 'its certificate has expired',
  CERT_NOT_YET_VALID: 'its certificate is not valid yet',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another host name',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS; should the URL start with http://?',
  ERR_SSL_PACKET_LENGTH_TOO_LONG: 'it does not speak TLS; should the URL start with http://?',
  ECONNRESET: 'it closed the connection during the handshake',
};

const RESET_CODES = new Set([
  'ECONNRESET',
  'ECONNABORTED',
  'EPIPE',
  'ETIMEDOUT',
  'UND_ERR_SOCKET',
  'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
]);

export function refusedAddress(hostname: string): EgressError {
  return new EgressError(
    'refused-address',
    `${hostname} is not a public address; the operator can allow its network in HOOKLINE_ALLOW_NETWORKS`,
    isIP(hostname) ? `${hostname} is not a public address` : noPublicAddress(hostname),
  );
}

export function lookupFailure(hostname: string, error?: unknown): EgressError {
  const code = codeOf(error);
  const unknownName = error === undefined || code === 'ENOTFOUND' || code === 'ENODATA';
  const advice = unknownName ? 'check its spelling' : `the name server gave no answer (${code})`;
  return new EgressError('dns', `the host name ${hostname} does not resolve; ${advice}`, noPublicAddress(hostname));
}

/** The same for a private name as for an unknown one, or a customer could learn which internal names exist. */
function noPublicAddress(hostname: string): string {
  return `${hostname} is not a public address, or does not resolve; check its spelling`;
}

export function connectFailure(host: string, error: unknown): EgressError {
  const code = codeOf(error);
  return new EgressError(
    'connect',
    `could not connect to ${host}: ${CONNECT_CAUSES[code] ?? code}`,
    code === 'EMFILE' ? sendersFault(host) : undefined,
  );
}

export function tlsFailure(host: string, error: unknown): EgressError {
  const code = codeOf(error);
  const cause = TLS_CAUSES[code] ?? ALERT_CAUSES[code.split('_ALERT_')[1] ?? ''] ?? `the handshake failed (${code})`;
  const failure = new EgressError('tls', `no secure connection to ${host}: ${cause}`);
  return Object.assign(failure, { isUnknownAuthority: code in AUTHORITY_CAUSES });
}

export function unusableTlsSettings(host: string): EgressError {
  return new EgressError(
    'tls',
    `no secure connection to ${host}: the stored certificates cannot be used; save new ones`,
  );
}

function sendersFault(host: string): string {
  return `could not connect to ${host}: the fault is on the sender's side`;
}

const WRONG_CREDENTIALS = 'wants another user or password; the operator can correct them in HOOKLINE_PROXY';

/** The answers that a proxy would give for any destination. Tinyproxy's for a wrong password is 401. */
const PROXY_CONFIG_ERRORS: Record<number, string> = {
  401: WRONG_CREDENTIALS,
  405: 'does not allow CONNECT; the operator can check that HOOKLINE_PROXY names a forward proxy',
  407: WRONG_CREDENTIALS,
};

const PROXY_FORBIDS =
  'does not allow it; the operator can check its rules for that host and port, or list the name in HOOKLINE_PROXY_RESOLVES';

const PROXY_CAUSES: Record<string, string> = {
  ...TLS_CAUSES,
  ...CONNECT_CAUSES,
  ABORT_ERR: 'it did not answer in time',
  ECONNREFUSED: 'it refused the connection',
  ECONNRESET: 'it closed the connection',
  ENOTFOUND: 'its name does not resolve',
  EPROTO: 'it does not speak TLS',
  HPE_INVALID_CONSTANT: 'its answer is not HTTP',
};

/** The egress proxy refused a CONNECT request. */
export class TunnelRefusedError extends EgressError {
  /** The proxy is misconfigured, so every other destination would fail too. */
  readonly isMisconfigured: boolean;
  /** The proxy's rules forbid this destination. */
  readonly isForbidden: boolean;

  constructor(host: string, { statusCode = 0, headers }: IncomingMessage) {
    // Smokescreen forbids with the status that otherwise asks for a password.
    const isForbidden = statusCode === 403 || (statusCode === 407 && 'x-smokescreen-error' in headers);
    const cause = isForbidden ? PROXY_FORBIDS : (PROXY_CONFIG_ERRORS[statusCode] ?? 'could not reach it');
    const isMisconfigured = !isForbidden && statusCode in PROXY_CONFIG_ERRORS;
    const plainCause = isForbidden ? 'that address is not allowed' : 'the host is unreachable';
    super(
      'connect',
      `could not connect to ${host}: the egress proxy answered ${statusCode}, as it ${cause}`,
      isMisconfigured ? sendersFault(host) : `could not connect to ${host}: ${plainCause}`,
    );
    this.isForbidden = isForbidden;
    this.isMisconfigured = isMisconfigured;
  }
}

/** Tenants read this, so it does not say where the proxy is. */
export function proxyFailure(host: string, error: unknown): EgressError {
  const code = codeOf(error);
  const cause = `the egress proxy failed (${PROXY_CAUSES[code] ?? code})`;
  return new EgressError(
    'connect',
    `could not connect to ${host}: ${cause}; the operator can check HOOKLINE_PROXY`,
    sendersFault(host),
  );
}

export function timedOut(host: string, timeoutMs: number, stage: 'connect' | 'answer' | 'body'): EgressError {
  const waitingFor = { connect: 'a connection to', answer: 'an answer from', body: 'the rest of the answer from' };
  return new EgressError('timeout', `timed out after ${timeoutMs} ms waiting for ${waitingFor[stage]} ${host}`);
}

export function aborted(host: string): EgressError {
  return new EgressError('aborted', `the request to ${host} was cancelled`);
}

/** Explains an error that the HTTP client gave for a request. */
export function exchangeFailure(host: string, error: unknown): EgressError {
  if (error instanceof EgressError) return error;
  const code = codeOf(error);
  if (code === 'UND_ERR_INVALID_ARG' || code === 'UND_ERR_NOT_SUPPORTED') {
    return new EgressError('protocol', `the request to ${host} has a method or header that is not valid HTTP`);
  }
  if (code === 'UND_ERR_DESTROYED') return aborted(host);
  if (code === 'UND_ERR_HEADERS_OVERFLOW') {
    return new EgressError('protocol', `${host} answered with headers that are too large`);
  }
  // With TLS 1.3, a server that wants a client certificate says so only after the handshake.
  if (code.startsWith('ERR_SSL_')) return tlsFailure(host, error);
  // undici gives an unexpected 100 or 101 the code of a closed socket.
  const unexpected = error instanceof Error && /^bad (?:response|upgrade)$/.test(error.message);
  if (RESET_CODES.has(code) && !unexpected) {
    return new EgressError('reset', `${host} closed the connection before it had answered in full`);
  }
  return new EgressError('protocol', `the answer from ${host} is not valid HTTP`);
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : 'unknown error';
}
