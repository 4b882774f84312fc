import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Fault, guardOff, isSwitchedOn, type Project } from './coding-agent.js';
import {
  foldersUpFrom,
  homeOf,
  listOf,
  matchesWildcard,
  objectOf,
  parseSettings,
  readSettingsFile,
  type SettingsFile,
  textsOf,
} from './settings-files.js';

const PLUGIN_ID = 'hookline';

function configFolder(env: NodeJS.ProcessEnv): string {
  return env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode');
}

function systemFolder(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return join(env.ProgramData || 'C:\\ProgramData', 'opencode');
  return process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode';
}

function configsIn(folder: string): SettingsFile[] {
  return ['opencode.json', 'opencode.jsonc'].flatMap((name) => readSettingsFile(join(folder, name)) ?? []);
}

/** What in OpenCode 2's configuration keeps the plugin in this file from loading. */
export function faultsInConfig({ dir, env }: Project, pluginFile: string): Fault[] {
  const folders = foldersUpFrom(dir).toReversed();
  const system = configsIn(systemFolder(env));
  const own = [
    ...configsIn(configFolder(env)),
    ...(env.OPENCODE_CONFIG ? [readSettingsFile(resolve(dir, env.OPENCODE_CONFIG)) ?? []].flat() : []),
    ...folders.flatMap(configsIn),
    ...folders.flatMap((folder) => configsIn(join(folder, '.opencode'))),
    parseSettings('OPENCODE_CONFIG_CONTENT', env.OPENCODE_CONFIG_CONTENT ?? ''),
  ];
  return [...removedBy([...own, ...system]), ...deniedBy([...system, ...own], pluginFile)];
}

/** An entry with a minus removes the plugins that it matches, and one without puts them back. The last one counts. */
function removedBy(configs: SettingsFile[]): Fault[] {
  const last = configs
    .flatMap(({ place, settings }) =>
      [...textsOf(settings.plugin), ...textsOf(settings.plugins)].map((entry) => ({ place, entry })),
    )
    .findLast(({ entry }) => ['*', PLUGIN_ID].includes(entry.replace(/^-/, '')));
  if (!last?.entry.startsWith('-')) return [];
  const advice = last.entry === '-*' ? `Add "${PLUGIN_ID}" after it.` : 'Remove that entry.';
  return [guardOff(`the plugin is switched off by "${last.entry}" among the plugins in ${last.place}`, advice)];
}

/** The first file with a matching policy decides, and in it the last such policy. */
function deniedBy(configs: SettingsFile[], pluginFile: string): Fault[] {
  const slashed = (path: string): string => path.replaceAll('\\', '/');
  for (const { place, settings } of configs) {
    const policy = [...listOf(objectOf(settings.experimental).policies), ...listOf(settings.policies)]
      .map(objectOf)
      .findLast(
        ({ action, resource }) =>
          action === 'plugin.use' && matchesWildcard(slashed(String(resource)), slashed(pluginFile), '?'),
      );
    if (!policy) continue;
    const advice = `After it, add a plugin.use policy that allows "*/plugins/hookline.js".`;
    return policy.effect === 'deny' ? [guardOff(`a plugin.use policy in ${place} denies the plugin`, advice)] : [];
  }
  return [];
}

/** `major` is unset if the version is not known. */
export function faultsInVariables(env: NodeJS.ProcessEnv, major: number | undefined): Fault[] {
  const names = [
    'OPENCODE_DISABLE_PROJECT_CONFIG',
    ...(major === 1 ? [] : ['OPENCODE_CONFIG_PROJECT_DISABLE']),
    ...(major === 2 ? [] : ['OPENCODE_PURE']),
  ];
  return names
    .filter((name) => isSwitchedOn(env[name]))
    .map((name) => guardOff(`OpenCode loads no plugin of a project, since ${name} is set`, 'Unset it.'));
}

/** What `opencode service set env` has given OpenCode 2's background service. It wins over the shell's. */
export function serviceVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = objectOf(readSettingsFile(join(configFolder(env), 'service.json'))?.settings.env);
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, String(value)]));
}

/** The variables that the running service started with. Only Linux shows them. */
export function runningServiceVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv | undefined {
  const state = env.XDG_STATE_HOME || join(homeOf(env), '.local/state');
  const pid = readSettingsFile(join(state, 'opencode/service.json'))?.settings.pid;
  if (typeof pid !== 'number') return undefined;
  try {
    const entriesOf = (name: string): string[] => readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0');
    // The file outlives a service that was killed, whose id may then be another program's.
    if (!entriesOf('cmdline').includes('--service')) return undefined;
    return Object.fromEntries(entriesOf('environ').map((entry) => entry.split(/=(.*)/s, 2) as [string, string]));
  } catch {
    return undefined;
  }
}
