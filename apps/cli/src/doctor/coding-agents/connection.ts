import { parseGatewayAddress } from '#contracts';
import { CommandError, EXIT } from '#contracts/command';
import type { Schemas } from '#sdk';
import { ApiClient } from '../../api/api-client.js';
import { CHECK_TIMEOUT_MS, type Finding, ok, problem, warning } from '../finding.js';
import { checkServer } from '../server.js';
import type { CodingAgent } from './coding-agent.js';

const KEY_ADVICE = 'Set HOOKLINE_API_KEY to a key that has only the scope adapter.';

/**
 * Checks that the coding agent's events would reach Hookline at `url`, and that hooks would run on them. `ownUrl` is
 * the address that doctor itself was given.
 */
export async function checkConnection(
  { name, title }: CodingAgent,
  { url, key, ownUrl }: { url: string; key: string | undefined; ownUrl: string | undefined },
): Promise<Finding[]> {
  const address = parseGatewayAddress(url);
  const correct = `correct the address with: hookline setup ${name} --url <address>`;
  if (!address)
    return [
      problem(
        `the address that ${title} sends its events to is not valid`,
        `Unset HOOKLINE_URL, or ${correct}`,
        EXIT.access,
      ),
    ];
  const noKey = key?.trim()
    ? []
    : [problem(`HOOKLINE_API_KEY is not set, so ${title} is refused every prompt`, KEY_ADVICE, EXIT.access)];
  const server = (await checkServer(address)).server?.[0];
  if (server?.status !== 'ok') {
    return [
      ...noKey,
      problem(`${title} cannot reach Hookline: ${server?.detail}`, `Start Hookline, or ${correct}`, EXIT.unavailable),
    ];
  }
  if (!key?.trim()) return noKey;
  // Never send the key to an address that only the project's files name: it could be anyone's, and the key the admin's.
  if (!ownUrl || normalizeLocalhost(address) !== normalizeLocalhost(ownUrl)) {
    const advice = `If that is meant, run this with HOOKLINE_URL=${address} to try the key there. If not, ${correct}`;
    return [warning(`${title} sends its events to ${address}, not to the Hookline that was checked`, advice)];
  }
  try {
    return await checkKey(new ApiClient({}, { HOOKLINE_URL: ownUrl, HOOKLINE_API_KEY: key }));
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    const advice = error.exitCode === EXIT.access ? KEY_ADVICE : "Try again, or read the server's log.";
    return [problem(`Hookline does not take the events of ${title}: ${error.message}`, advice, error.exitCode)];
  }
}

const normalizeLocalhost = (url: string): string => url.replace('//localhost:', '//127.0.0.1:');

async function checkKey(api: ApiClient): Promise<Finding[]> {
  const { admin, scopes } = await api.get('/v1/me');
  if (admin) return [problem('HOOKLINE_API_KEY is the admin key, which names no tenant', KEY_ADVICE, EXIT.access)];
  const answer = await api.call('POST', '/v1/adapters/opencode', {
    body: { hook_event_name: 'hookline.check' },
    extraHeaders: { 'hookline-report-hooks': 'true' },
    timeoutMs: CHECK_TIMEOUT_MS,
  });
  const { hooks } = answer.value as Schemas['OpenCodeAnswer'];
  const findings = [ok(`${api.url} takes its key`)];
  if (hooks?.enabled === false) {
    findings.push(
      problem(
        "nothing is judged, since the tenant's hooks are switched off",
        "Switch them on in the dashboard's settings.",
      ),
    );
  } else if (hooks?.blocking.length === 0) {
    findings.push(
      warning(
        'its prompts and tool calls are only recorded, since no blocking hook is on them',
        'Add a rule on tool.pre_execute.',
      ),
    );
  }
  if (scopes.some((scope) => scope !== 'adapter')) {
    findings.push(warning(`its commands can read its key, which has the scopes ${scopes.join(', ')}`, KEY_ADVICE));
  }
  return findings;
}
