import { NO_SESSION, type OpenVikingClient } from './client.js';

/** The first release with all that syncing exactly once relies on: `source_message_ids`, and the session config route. */
const NEEDED = '0.4.14';
const ADVICE = `Hookline needs ${NEEDED} or later; upgrade it with pip install --upgrade openviking`;
/** What a build from source calls itself when it cannot see its tag. */
const UNTAGGED = /^0\.0\./;

/** The server's version if it gives one, and what is wrong if it is too old. Changes nothing on the server. */
export async function checkOpenVikingVersion(client: OpenVikingClient): Promise<{ version?: string; fault?: string }> {
  const version = await client.version();
  if (version === undefined || UNTAGGED.test(version)) {
    const hasRoute = await client.awaitWrites(NO_SESSION);
    return hasRoute ? {} : { fault: `this OpenViking is too old: ${ADVICE}` };
  }
  const tooOld = version.localeCompare(NEEDED, 'en', { numeric: true }) < 0;
  return tooOld ? { version, fault: `OpenViking ${version} is too old: ${ADVICE}` } : { version };
}
