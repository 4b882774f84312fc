import { type Connection, connectionHeaders, tryParseJson } from '#contracts';
import { type Egress, parseTarget } from '#egress';
import { ConnectionTestDto } from '../connections.dto.js';

export const PROBE_TIMEOUT_MS = 10_000;
const MAX_BYTES = 4 * 1024 * 1024;

/** `detail` never quotes the server, whose text may repeat a secret. */
export type ProbeResult = Pick<ConnectionTestDto, 'ok' | 'detail'>;

/** Tries a connection without changing anything behind it. May throw an EgressError. */
export type Probe = (connection: Connection, egress: Egress) => Promise<ProbeResult>;

export function passed(detail: string): ProbeResult {
  return { ok: true, detail };
}

export function failed(detail: string): ProbeResult {
  return { ok: false, detail };
}

export function requestHeaders(connection: Connection, keyHeader?: string): Record<string, string> {
  return { 'user-agent': 'Hookline', ...connectionHeaders(connection, keyHeader) };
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
  return { status, body: tryParseJson(body.toString()) as Body | undefined };
}

/** Explains the statuses that mean the same for every kind of service. */
export function explainStatus(status: number, { apiKey }: Connection): ProbeResult | undefined {
  const answered = `the server answered ${status}`;
  if (status === 401 || status === 403) {
    if (apiKey === null) return failed(`${answered}: it wants a key; set apiKey`);
    const advice = /^bearer /i.test(apiKey) ? 'give apiKey without the word Bearer' : 'check apiKey and what it may do';
    return failed(`${answered}: it refused the key; ${advice}`);
  }
  if (status >= 300 && status < 400)
    return failed(`${answered}: redirects are not followed; set baseUrl to the final address`);
  if (status === 402 || status === 429) return failed(`${answered}: the key is over its rate limit or out of credit`);
  return status >= 500 ? failed(`${answered}: it is failing or overloaded; try again later`) : undefined;
}

/** For an answer that this kind of service would not give. `fix` is advice on a likely mistake in the path. */
export function unexpectedAnswer(status: number, service: string, fix?: string): ProbeResult {
  const fault = status === 404 ? 'it has nothing at that path' : `this is not how ${service} answers`;
  return failed(`the server answered ${status}: ${fault}; ${fix ?? `check that baseUrl is the address of ${service}`}`);
}

/** Advice for a baseUrl that ends in a part of the path which Hookline adds itself. */
export function extraPathAdvice(baseUrl: string, ending: RegExp): string | undefined {
  const [surplus] = ending.exec(new URL(baseUrl).pathname) ?? [];
  return surplus && `remove ${surplus} from the end of baseUrl`;
}
