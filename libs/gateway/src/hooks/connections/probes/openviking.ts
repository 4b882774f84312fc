import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { checkOpenVikingVersion, OpenVikingClient, OpenVikingError } from '#hooks';
import {
  failed,
  type ProbeResult,
  getJson,
  requestHeaders,
  unexpectedAnswer,
  PROBE_TIMEOUT_MS,
  explainStatus,
  extraPathAdvice,
  passed,
} from './probe-helpers.js';

interface Reply {
  status?: unknown;
  result?: { initialized?: unknown } | null;
  error?: { code?: unknown; message?: unknown } | null;
}

/** Starts with the status route, since `/health` answers 200 to keys that can do nothing. */
export async function probeOpenViking(connection: Connection, egress: Egress): Promise<ProbeResult> {
  const baseUrl = connection.baseUrl as string;
  const { status, body } = await getJson<Reply>(egress, `${baseUrl}/api/v1/system/status`, requestHeaders(connection));
  if (status === 200 && body?.status === 'ok' && body.result) {
    return body.result.initialized === false
      ? failed('OpenViking is still starting; try again later')
      : checkAbilities(connection, egress);
  }
  const serverMessage = typeof body?.error?.message === 'string' ? body.error.message : '';
  const missing = new Set(serverMessage.match(/X-OpenViking-(?:Account|User)/g));
  if (status === 400 && missing.size > 0) {
    return failed(`OpenViking needs to be told whose memory this is; add ${[...missing].join(' and ')} to headers`);
  }
  if (status === 400 && body?.error?.code === 'INVALID_ARGUMENT') {
    return failed("OpenViking refused the connection's X-OpenViking headers; check their values");
  }
  const fix = extraPathAdvice(baseUrl, /\/api(?:\/v1)?$|\/v1$/);
  return explainRefusal(status, serverMessage, connection) ?? unexpectedAnswer(status, 'OpenViking', fix);
}

function explainRefusal(status: number, serverMessage: string, connection: Connection): ProbeResult | undefined {
  return status === 403 && /\broot\b/i.test(serverMessage)
    ? failed("OpenViking's root key cannot reach sessions or memories; set apiKey to a user's key")
    : explainStatus(status, connection);
}

async function checkAbilities(connection: Connection, egress: Egress): Promise<ProbeResult> {
  const client = new OpenVikingClient({ connection, egress, timeoutMs: PROBE_TIMEOUT_MS });
  try {
    const { version, fault } = await checkOpenVikingVersion(client);
    if (fault) return failed(fault);
    const name = version ? `OpenViking ${version}` : 'OpenViking';
    if (await canSearch(client)) return passed(`${name} took the request`);
    return failed(`${name} cannot search, so nothing would be recalled; check "embedding" in its ov.conf, and its log`);
  } catch (error) {
    if (!(error instanceof OpenVikingError)) throw error;
    const { status, message } = error;
    // With no status, nothing answered, and the message is ours.
    if (status === undefined) return failed(message);
    return explainRefusal(status, message, connection) ?? unexpectedAnswer(status, 'OpenViking');
  }
}

/** The server starts, and stores messages, even if its embedding model does not answer. */
async function canSearch(client: OpenVikingClient): Promise<boolean> {
  try {
    await client.find(`${await client.home()}/memories`, 'connection test', 1);
    return true;
  } catch (error) {
    if (!(error instanceof OpenVikingError)) throw error;
    // OpenViking passes on the embedding model's error status as its own, with these words.
    if ((error.status ?? 500) >= 500 || error.message.includes('Upstream model')) return false;
    // A proxy may let only the session routes through, for a tenant that never recalls.
    if (error.status === 404) return true;
    throw error;
  }
}
