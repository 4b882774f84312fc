export const CONNECTION_KINDS = ['anthropic', 'openai', 'openviking', 'mcp'] as const;
export type ConnectionKind = (typeof CONNECTION_KINDS)[number];

/** The address and credentials of an outside service. It is never changed in place, so it can key a cache. */
export interface Connection {
  readonly name: string;
  readonly kind: ConnectionKind;
  /** The base URL as the service's own SDK takes it. Null: the provider's default. */
  readonly baseUrl: string | null;
  readonly apiKey: string | null;
  readonly headers: Readonly<Record<string, string>>;
  /** For an MCP tool call: the total time, and the time without progress. Unset or null: the defaults. */
  readonly timeoutMs?: number | null;
  readonly idleTimeoutMs?: number | null;
}

export const OPENAI_URL = 'https://api.openai.com/v1';

/** The base URL of a model provider's connection, with no slash at its end. */
export function providerUrl({ kind, baseUrl }: Connection): string {
  const usual = kind === 'anthropic' ? 'https://api.anthropic.com' : OPENAI_URL;
  return baseUrl?.replace(/\/+$/, '') ?? usual;
}

/** Shown in place of a secret. Sending it back in a change keeps the stored value. */
export const HIDDEN = '[hidden]';

/** The headers that sign in to a connection's service. The connection's own win over the one made from its key. */
export function connectionHeaders(
  { apiKey, headers }: Connection,
  keyHeader = 'authorization',
): Record<string, string> {
  return {
    ...(apiKey !== null && { [keyHeader]: keyHeader === 'authorization' ? `Bearer ${apiKey}` : apiKey }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}
