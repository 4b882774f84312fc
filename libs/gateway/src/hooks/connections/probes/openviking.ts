import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { checkOpenVikingVersion, OpenVikingClient, OpenVikingError } from '#hooks';
import {
  fails,
  type Finding,
  getJson,
  headersOf,
  notThatService,
  PROBE_TIMEOUT_MS,
  statusFault,
  surplusPath,
  works,
} from './probe.js';

interface Reply {
  status?: unknown;
  result?: { initialized?: unknown } | null;
  error?: { code?: unknown; message?: unknown } | null;
}

/** Starts with the status route, since `/health` answers 200 to keys that can do nothing. */
export async function probeOpenViking(connection: Connection, egress: Egress): Promise<Finding> {
  const baseUrl = connection.baseUrl as string;
  const { status, body } = await getJson<Reply>(egress, `${baseUrl}/api/v1/system/status`, headersOf(connection));
  if (status === 200 && body?.status === 'ok' && body.result) {
    return body.result.initialized === false
      ? fails('OpenViking is still starting; try again later')
      : checkAbilities(connection, egress);
  }
  const said = typeof body?.error?.message === 'string' ? body.error.message : '';
  const missing = new Set(said.match(/X-OpenViking-(?:Account|User)/g));
  if (status === 400 && missing.size > 0) {
    return fails(`OpenViking needs to be told whose memory this is; add ${[...missing].join(' and ')} to headers`);
  }
  if (status === 400 && body?.error?.code === 'INVALID_ARGUMENT') {
    return fails("OpenViking refused the connection's X-OpenViking headers; check their values");
  }
  const fix = surplusPath(baseUrl, /\/api(?:\/v1)?$|\/v1$/);
  return refusalFault(status, said, connection) ?? notThatService(status, 'OpenViking', fix);
}

function refusalFault(status: number, said: string, connection: Connection): Finding | undefined {
  return status === 403 && /\broot\b/i.test(said)
    ? fails("OpenViking's root key cannot reach sessions or memories; set apiKey to a user's key")
    : statusFault(status, connection);
}

async function checkAbilities(connection: Connection, egress: Egress): Promise<Finding> {
  const client = new OpenVikingClient({ connection, egress, timeoutMs: PROBE_TIMEOUT_MS });
  try {
    const { version, fault } = await checkOpenVikingVersion(client);
    if (fault) return fails(fault);
    const name = version ? `OpenViking ${version}` : 'OpenViking';
    if (await canSearch(client)) return works(`${name} took the request`);
    return fails(`${name} cannot search, so nothing would be recalled; check "embedding" in its ov.conf, and its log`);
  } catch (error) {
    if (!(error instanceof OpenVikingError)) throw error;
    const { status, message } = error;
    // With no status, nothing answered, and the message is ours.
    if (status === undefined) return fails(message);
    return refusalFault(status, message, connection) ?? notThatService(status, 'OpenViking');
  }
}

/** The server starts, and stores messages, even if its embedding model does not answer. */
async function canSearch(client: OpenVikingClient): Promise<boolean> {
  try {
    await client.find(`${await client.home()}/memories`, 'connection test', 1);
    return true;
  } catch (error) {
    if (!(error instanceof OpenVikingError)) throw error;
    // It passes on the model's status as its own, with these words.
    if ((error.status ?? 500) >= 500 || error.message.includes('Upstream model')) return false;
    // A proxy may let only the session routes through, for a tenant that never recalls.
    if (error.status === 404) return true;
    throw error;
  }
}
