import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { fails, type Finding, getJson, headersOf, notThatService, statusFault, surplusPath, works } from './probe.js';

interface Reply {
  status?: unknown;
  result?: { initialized?: unknown } | null;
  error?: { code?: unknown; message?: unknown } | null;
}

/** `/health` would not do: it answers 200 to any key. */
export async function probeOpenViking(connection: Connection, egress: Egress): Promise<Finding> {
  const baseUrl = connection.baseUrl as string;
  const { status, body } = await getJson<Reply>(egress, `${baseUrl}/api/v1/system/status`, headersOf(connection));
  if (status === 200 && body?.status === 'ok' && body.result) {
    return body.result.initialized === false
      ? fails('OpenViking is still starting; try again later')
      : works('OpenViking took the request');
  }
  const said = typeof body?.error?.message === 'string' ? body.error.message : '';
  const missing = new Set(said.match(/X-OpenViking-(?:Account|User)/g));
  if (status === 400 && missing.size > 0) {
    return fails(`OpenViking needs to be told whose memory this is; add ${[...missing].join(' and ')} to headers`);
  }
  if (status === 400 && body?.error?.code === 'INVALID_ARGUMENT') {
    return fails("OpenViking refused the connection's X-OpenViking headers; check their values");
  }
  if (status === 403 && /\broot\b/i.test(said)) {
    return fails("OpenViking's root key cannot reach sessions or memories; set apiKey to a user's key");
  }
  const fix = surplusPath(baseUrl, /\/api(?:\/v1)?$|\/v1$/);
  return statusFault(status, connection) ?? notThatService(status, 'OpenViking', fix);
}
