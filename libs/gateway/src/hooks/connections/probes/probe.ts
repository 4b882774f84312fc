import type { Connection } from '#contracts';
import { type Egress, parseTarget } from '#egress';

export const PROBE_TIMEOUT_MS = 10_000;
const MAX_BYTES = 4 * 1024 * 1024;

/** Its words are all our own: a server's may repeat a secret. */
export interface Finding {
  ok: boolean;
  detail: string;
}

/** Tries a connection without changing anything behind it. May throw an EgressError. */
export type Probe = (connection: Connection, egress: Egress) => Promise<Finding>;

export function works(detail: string): Finding {
  return { ok: true, detail };
}

export function fails(detail: string): Finding {
  return { ok: false, detail };
}

/** The connection's own headers win over those made from its key. */
export function headersOf({ apiKey, headers }: Connection, keyHeader = 'authorization'): Record<string, string> {
  const key = keyHeader === 'authorization' ? `Bearer ${apiKey}` : apiKey;
  return {
    'user-agent': 'Hookline',
    ...(apiKey !== null && { [keyHeader]: key }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** `body` is undefined unless it is JSON. */
export async function getJson<Body>(
  egress: Egress,
  url: string,
  headers: Record<string, string>,
): Promise<{ status: number; body?: Body | null }> {
  const { status, body } = await egress.request({
    target: parseTarget(url),
    method: 'GET',
    headers,
    timeoutMs: PROBE_TIMEOUT_MS,
    maxBytes: MAX_BYTES,
    resendOnStaleConnection: true,
  });
  try {
    return { status, body: JSON.parse(body.toString()) as Body };
  } catch {
    return { status };
  }
}

/** Explains the statuses that mean the same for every kind of service. */
export function statusFault(status: number, { apiKey }: Connection): Finding | undefined {
  const answered = `the server answered ${status}`;
  if (status === 401 || status === 403) {
    if (apiKey === null) return fails(`${answered}: it wants a key; set apiKey`);
    const advice = /^bearer /i.test(apiKey) ? 'give apiKey without the word Bearer' : 'check apiKey and what it may do';
    return fails(`${answered}: it refused the key; ${advice}`);
  }
  if (status >= 300 && status < 400)
    return fails(`${answered}: redirects are not followed; set baseUrl to the final address`);
  if (status === 402 || status === 429) return fails(`${answered}: the key is over its rate limit or out of credit`);
  return status >= 500 ? fails(`${answered}: it is failing or overloaded; try again later`) : undefined;
}

/** For an answer that this kind of service would not give. `fix` is the likely slip in the path, if one shows. */
export function notThatService(status: number, service: string, fix?: string): Finding {
  const fault = status === 404 ? 'it has nothing at that path' : `this is not how ${service} answers`;
  return fails(`the server answered ${status}: ${fault}; ${fix ?? `check that baseUrl is the address of ${service}`}`);
}

/** The advice for a baseUrl that ends in a part which is added to it anyway. */
export function surplusPath(baseUrl: string, ending: RegExp): string | undefined {
  const [surplus] = ending.exec(new URL(baseUrl).pathname) ?? [];
  return surplus && `remove ${surplus} from the end of baseUrl`;
}
