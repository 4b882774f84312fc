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

  constructor(
    readonly kind: EgressErrorKind,
    message: string,
  ) {
    super(message);
  }
}
