import { readSettings, type Settings, StartupError } from '#platform';
import { checkEgressProxy } from './egress-proxy.js';
import { type Finding, ok, problem, warning } from './finding.js';
import { checkStores } from './stores.js';

/** What a server that was started from this shell would find. */
export async function checkMachine(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const node = checkNode(process.versions.node);
  let settings: Settings;
  try {
    settings = readSettings(env);
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return [node, problem('settings', error.message, 'Correct or unset it. Hookline does not start with it.')];
  }
  const slips = settings.warnings.map((slip) => warning('settings', slip, 'Correct its name, or unset it.'));
  const stores = await checkStores(settings);
  const proxy = await checkEgressProxy(settings);
  return [node, ...(slips.length > 0 ? slips : [ok('settings', 'those in this shell are valid')]), ...stores, ...proxy];
}

function checkNode(version: string): Finding {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const fits = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
  return fits
    ? ok('node', version)
    : problem('node', `${version} is not supported`, 'Install Node 20.19, or 22.12 or later.');
}
